package dev.retry.spring.context;

import dev.retry.internal.spi.CallerContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** Later attempts run as their caller. */
final class SecurityCarrier implements Carrier {

  private final @Nullable SecurityContextHolderStrategy custom;

  SecurityCarrier(BeanFactory beans) {
    custom = beans.getBeanProvider(SecurityContextHolderStrategy.class).getIfUnique();
  }

  @Override
  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    SecurityContextHolderStrategy holder =
        custom == null ? SecurityContextHolder.getContextHolderStrategy() : custom;
    // Not the context itself: the caller may change that while the call waits.
    Authentication caller = holder.getContext().getAuthentication();
    return () -> {
      SecurityContext own = holder.getContext();
      SecurityContext borrowed = holder.createEmptyContext();
      borrowed.setAuthentication(caller);
      holder.setContext(borrowed);
      return own.getAuthentication() == null ? holder::clearContext : () -> holder.setContext(own);
    };
  }
}
