package dev.retry.spring.context;

import dev.retry.internal.spi.CallerContext;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** Lets later attempts run with their caller's authentication. */
final class SecurityCarrier implements Carrier {

  private final @Nullable SecurityContextHolderStrategy custom;

  SecurityCarrier(BeanFactory beans) {
    custom = beans.getBeanProvider(SecurityContextHolderStrategy.class).getIfUnique();
  }

  @Override
  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    SecurityContextHolderStrategy holder =
        custom == null ? SecurityContextHolder.getContextHolderStrategy() : custom;
    // Only the authentication is kept, because the caller may change its SecurityContext while the
    // call waits.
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
