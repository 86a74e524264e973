package dev.retry.spring.check;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.method.BeanMethod;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.OverridingClassLoader;

class SelfCallsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  static class Base {
    long total;

    @Retryable
    public String fetch(Flaky flaky, long id, double weight) {
      return flaky.call();
    }

    @Retryable
    public String ping(Flaky flaky) {
      return flaky.call();
    }
  }

  static class Careless extends Base {
    public String direct(Flaky flaky) {
      return ping(flaky);
    }

    public String computed(Flaky[] all, int i) {
      return "got "
          + fetch(
              i > 0 ? all[i - 1] : new Flaky(i * 2),
              total++ + (1L << i),
              Math.max(i / 3.0, (double) -total));
    }

    public Supplier<String> inLambda(Flaky flaky) {
      return () -> ping(flaky);
    }

    public Function<Flaky, String> byReference() {
      return this::ping;
    }

    public String viaSuper(Flaky flaky) {
      return super.ping(flaky);
    }
  }

  static class Careful extends Base {
    @Autowired @Lazy Careful self;

    public String throughProxy(Flaky flaky, Careful other) {
      Supplier<String> later = () -> other.ping(flaky);
      return self.ping(flaky)
          + me().fetch(flaky, total, hashCode())
          + later.get()
          + Optional.of(flaky).map(self::ping);
    }

    Careful me() {
      return self;
    }

    @Override
    public String ping(Flaky flaky) {
      return super.ping(flaky);
    }
  }

  @Test
  void aCallThroughThisIsMadeOnceAndGetsOneWarningWithTheCures() {
    app()
        .withBean(Careless.class)
        .run(
            context -> {
              assertThatIllegalStateException()
                  .isThrownBy(() -> context.getBean(Careless.class).direct(new Flaky(1)));
              assertThat(log.warnings())
                  .containsExactly(
                      "A call through this passes no proxy and is not retried: Careless.byReference calls ping, Careless.computed calls fetch, Careless.direct calls ping, Careless.inLambda calls ping, Careless.viaSuper calls ping. Move the retried method to another bean, or use the Retries bean.");
            });
  }

  @Test
  void aCallOnAnInjectedCopyOrOfTheOverriddenMethodGetsNone() {
    app().withBean(Careful.class).run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "not a class file")
  void aClassThatCannotBeReadIsPassedOver(String content) throws ClassNotFoundException {
    var loader =
        new OverridingClassLoader(getClass().getClassLoader()) {
          @Override
          protected boolean isEligibleForOverriding(String name) {
            return name.startsWith(SelfCallsTest.class.getName());
          }

          @Override
          public InputStream getResourceAsStream(String name) {
            return content == null
                ? null
                : new ByteArrayInputStream(content.getBytes(StandardCharsets.UTF_8));
          }
        };
    Class<?> unreadable = loader.loadClass(Careless.class.getName());

    new SelfCalls().warn(unreadable, BeanMethod.allOf(unreadable));

    assertThat(log.warnings()).isEmpty();
  }

  static class Checkout {
    @Retryable
    public List<String> pay() {
      return List.of(Retries.currentCallId(), viaHelper());
    }

    private String viaHelper() {
      return charge();
    }

    @Retryable
    public String charge() {
      return Retries.currentCallId();
    }
  }

  @Test
  void aCallFromWithinARetriedMethodSharesItsIdAndTheWarningSaysSo() {
    app()
        .withBean(Checkout.class)
        .run(
            context -> {
              List<String> ids = context.getBean(Checkout.class).pay();

              assertThat(ids.get(1)).isEqualTo(ids.get(0));
              assertThat(log.warnings())
                  .singleElement()
                  .asString()
                  .contains(
                      "Checkout.viaHelper calls charge",
                      "Retries.currentCallId()",
                      "one idempotency key");
            });
  }
}
