package dev.retry.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.annotation.Transactional;

/** Methods that are not a plain one on a plain class. */
class ShapesTest extends InOneApp {

  public interface Hooks {
    @Durable("hook")
    @Retryable("calls")
    void post(String event);
  }

  private static Hooks advised(ProxyFactory factory, Script script) {
    factory.addInterface(Hooks.class);
    factory.addAdvice(
        (MethodInterceptor)
            call -> {
              if (call.getMethod().getName().equals("post")) {
                script.play();
              }
              return null;
            });
    return (Hooks) factory.getProxy();
  }

  static class LikeHttpExchange {
    @Bean
    Hooks hooks(Script script) {
      return advised(new ProxyFactory(), script);
    }
  }

  static class LikeSpringData {
    @Bean
    Hooks hooks(Script script) {
      return advised(new ProxyFactory(new Object()), script);
    }
  }

  static class LikeFeign implements FactoryBean<Hooks> {
    private final Script script;

    LikeFeign(Script script) {
      this.script = script;
    }

    @Override
    public Hooks getObject() {
      Hooks real = script::send;
      return (Hooks)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Hooks.class},
              (proxy, method, arguments) -> method.invoke(real, arguments));
    }

    @Override
    public Class<?> getObjectType() {
      return Hooks.class;
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {LikeHttpExchange.class, LikeFeign.class})
  void aClientThatIsOnlyAnInterfaceRunsItsRows(Class<?> kind) {
    script.fail(1);
    start(kind).getBean(Hooks.class).post("a");
    awaitFinished(1);
    assertThat(script.attempts).hasSize(2);
    assertThat(script.finished).hasSize(1);
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aRepositoryRefusesTheCallRatherThanStoreWhatNothingWouldRun() {
    Hooks hooks = start(LikeSpringData.class).getBean(Hooks.class);
    assertThatIllegalStateException()
        .isThrownBy(() -> hooks.post("a"))
        .withMessageContainingAll("was not stored", "to a service");
    assertThat(db.rows()).isZero();
  }

  record Order(String id) {}

  abstract static class Batches<T> {
    @Durable("batch")
    @Retryable(strategy = "calls", fallback = "giveUp")
    @SuppressWarnings("unchecked")
    public void send(List<T> first, T... rest) {
      throw new IllegalStateException();
    }

    abstract void giveUp(List<T> first, T[] rest);
  }

  static class OrderBatches extends Batches<Order> {
    private final Script script;

    OrderBatches(Script script) {
      this.script = script;
    }

    @Override
    void giveUp(List<Order> first, Order[] rest) {
      script.fallbacks.add(first + " " + Arrays.toString(rest));
    }
  }

  @Test
  void genericsVarargsAndNullsReachTheFallbackAsTheyWere() {
    OrderBatches batches = start(OrderBatches.class).getBean(OrderBatches.class);
    batches.send(List.of(new Order("a")), new Order("b"), null);
    batches.send(null);
    batches.send(List.of(), (Order[]) null);
    awaitNoRows();
    assertThat(script.fallbacks)
        .containsExactlyInAnyOrder("[Order[id=a]] [Order[id=b], null]", "null []", "[] null");
  }

  static class FirstStep {
    private final Calls next;
    private final Script script;

    FirstStep(Calls next, Script script) {
      this.next = next;
      this.script = script;
    }

    @Durable("first")
    @Retryable("calls")
    @Transactional(rollbackFor = Exception.class)
    public void run() {
      next.write("second");
      script.play();
    }
  }

  @Test
  void aTransactionalCallStoresTheNextOneOnceHoweverOftenItFails() {
    script.fail(2);
    start(Calls.class, FirstStep.class).getBean(FirstStep.class).run();
    awaitNoRows();
    assertThat(db.effects()).containsExactly("second");
  }
}
