package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.FinishedCall;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** How a row finds its bean, and what it passes on the way. */
class AdviceTest extends InOneApp {

  static final class Seen {
    final List<String> all = new CopyOnWriteArrayList<>();
  }

  @Aspect
  @Order(Ordered.HIGHEST_PRECEDENCE + 10)
  static class Outer {
    private final Seen seen;

    Outer(Seen seen) {
      this.seen = seen;
    }

    @Around("@annotation(durable)")
    Object around(ProceedingJoinPoint call, Durable durable) throws Throwable {
      seen.all.add(getClass().getSimpleName() + " " + durable.value());
      return call.proceed();
    }
  }

  @Aspect
  @Order(Ordered.LOWEST_PRECEDENCE)
  static class Inner extends Outer {
    Inner(Seen seen) {
      super(seen);
    }
  }

  @Test
  void outerAdviceRunsWhenACallIsStoredAndInnerAdviceInEachAttempt() {
    var seen = new Seen();
    script.fail(1);
    start(seen, Outer.class, Inner.class, Calls.class).getBean(Calls.class).plain("a");
    awaitNoRows();
    assertThat(seen.all).containsExactly("Outer plain", "Inner plain", "Inner plain");
  }

  interface Mail {
    @Durable("mail")
    @Retryable("calls")
    void send(String to);
  }

  static class Mailer implements Mail {
    private final Script script;

    Mailer(Script script) {
      this.script = script;
    }

    @Override
    public void send(String to) {
      script.play();
    }
  }

  @Lazy
  static class LazyMailer extends Mailer {
    LazyMailer(Script script) {
      super(script);
    }
  }

  @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
  static class ScopedMailer extends Mailer {
    ScopedMailer(Script script) {
      super(script);
    }
  }

  static class SecondName {
    @Bean
    Mailer first(Script script) {
      return new Mailer(script);
    }

    @Bean
    @Primary
    Mail second(Mailer first) {
      return first;
    }
  }

  static class ByInterface {
    @Bean
    static BeanFactoryPostProcessor interfaceProxies() {
      return beans ->
          beans
              .getBeanDefinition(AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME)
              .getPropertyValues()
              .add("proxyTargetClass", false);
    }

    @Bean
    Mail mail(Script script) {
      return new Mailer(script);
    }
  }

  static class AllLazy {
    @Bean
    static LazyInitializationBeanFactoryPostProcessor lazyInitialization() {
      return new LazyInitializationBeanFactoryPostProcessor();
    }

    @Bean
    Mailer mailer(Script script) {
      return new Mailer(script);
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        LazyMailer.class,
        ScopedMailer.class,
        SecondName.class,
        ByInterface.class,
        AllLazy.class
      })
  void anyKindOfBeanRunsItsRows(Class<?> kind) {
    start(kind);
    db.insert("mail", Db.row("[\"a\"]"));
    awaitNoRows();
    app.getBean(Mail.class).send("b");
    awaitNoRows();
    assertThat(script.attempts).hasSize(2);
  }

  @Lazy
  static class Unready extends Mailer {
    Unready(Script script, AtomicInteger tries) {
      super(script);
      if (tries.incrementAndGet() < 3) {
        throw new IllegalStateException("The mail server is away");
      }
    }
  }

  @Test
  void aCallIsPutOffWhileItsBeanCannotBeMade() {
    start(new AtomicInteger(), Unready.class);
    db.insert("mail", Db.row("[\"a\"]"));
    eventually(() -> assertThat(warnings.all).isNotEmpty());
    assertThat(warnings.all).singleElement().asString().contains("Unready.send", "put off");
    awaitFinished(1);
    assertThat(warnings.all).hasSize(1);
    assertThat(script.finished).extracting(FinishedCall::attempts).containsExactly(1);
  }

  static class Early {
    Early(Calls calls) {
      calls.write("while beans are made");
    }
  }

  @Test
  void aCallDuringStartUpIsStoredAndRunsAfterIt() {
    start(Early.class, Calls.class);
    awaitNoRows();
    assertThat(db.effects()).containsExactly("while beans are made");
  }

  @Test
  void aTransactionOutsideTheRetryStillCoversEachAttempt() {
    script.fail(1);
    start(Calls.class, "retry.advice-order=" + Ordered.LOWEST_PRECEDENCE)
        .getBean(Calls.class)
        .write("a");
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a");
  }
}
