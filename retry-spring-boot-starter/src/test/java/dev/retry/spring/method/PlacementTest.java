package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.retry.FailedAttempt;
import dev.retry.RetryListener;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.annotation.AliasFor;

/** Wherever the annotation stands, with either kind of proxy. */
class PlacementTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private static final String NAMES =
      "retry.strategies: {two.max-attempts: 2, four.max-attempts: 4, five.max-attempts: 5}";

  interface Api {
    String call(Flaky flaky);
  }

  static class Plain implements Api {
    @Override
    public String call(Flaky flaky) {
      return flaky.call();
    }
  }

  interface MethodApi extends Api {
    @Override
    @Retryable("four")
    String call(Flaky flaky);
  }

  @Retryable("four")
  interface TypeApi extends Api {}

  @Retryable("two")
  interface OtherApi {
    default void other() {}
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Retryable("two")
  @interface Remote {
    @AliasFor(annotation = Retryable.class)
    String strategy() default "five";
  }

  static class OnInterfaceMethod implements MethodApi {
    @Override
    public String call(Flaky flaky) {
      return flaky.call();
    }
  }

  static class InheritsTheImplementation extends Plain implements MethodApi {}

  static class OnInterface extends Plain implements TypeApi {}

  static class OnTwoInterfaces extends Plain implements OtherApi, TypeApi {}

  @Retryable("two")
  static class OnClass extends Plain implements TypeApi {}

  static class OnSuperclass extends OnClass {}

  @Retryable("two")
  static class MethodBeatsType extends OnInterfaceMethod {}

  static class NearestMethod extends OnInterfaceMethod {
    @Override
    @Retryable("five")
    public String call(Flaky flaky) {
      return super.call(flaky);
    }
  }

  static class Composed extends Plain {
    @Override
    @Remote
    public String call(Flaky flaky) {
      return flaky.call();
    }
  }

  interface GenericApi<T> {
    @Retryable("four")
    String call(T flaky);
  }

  static class InheritsForAGenericInterface extends Plain implements GenericApi<Flaky> {}

  static class Hidden {
    @Retryable("four")
    public String call(Flaky flaky) {
      return flaky.call();
    }

    public String call(Object overload) {
      return "not retried";
    }
  }

  /** The compiler gives it a bridge to each public method of its superclass. */
  public static class Visible extends Hidden implements Api {}

  static class Erased<T> {
    public String call(T flaky) {
      return ((Flaky) flaky).call();
    }
  }

  static class InheritsAGenericMethod extends Erased<Flaky> implements MethodApi {}

  static class Wide {
    @Retryable("four")
    public Object call(Flaky flaky) {
      return flaky;
    }
  }

  static class Covariant extends Wide implements Api {
    @Override
    public String call(Flaky flaky) {
      return flaky.call();
    }
  }

  static Stream<Arguments> placements() {
    return Stream.of(true, false)
        .flatMap(
            classProxy ->
                Stream.of(
                    Arguments.of(Plain.class, 1, classProxy),
                    Arguments.of(OnInterfaceMethod.class, 4, classProxy),
                    Arguments.of(InheritsTheImplementation.class, 4, classProxy),
                    Arguments.of(InheritsForAGenericInterface.class, 4, classProxy),
                    Arguments.of(InheritsAGenericMethod.class, 4, classProxy),
                    Arguments.of(Visible.class, 4, classProxy),
                    Arguments.of(Covariant.class, 4, classProxy),
                    Arguments.of(OnInterface.class, 4, classProxy),
                    Arguments.of(OnTwoInterfaces.class, 4, classProxy),
                    Arguments.of(OnClass.class, 2, classProxy),
                    Arguments.of(OnSuperclass.class, 2, classProxy),
                    Arguments.of(MethodBeatsType.class, 4, classProxy),
                    Arguments.of(NearestMethod.class, 5, classProxy),
                    Arguments.of(Composed.class, 5, classProxy)));
  }

  private static int callsOf(Api api) {
    Flaky down = Flaky.down();
    assertThatRuntimeException().isThrownBy(() -> api.call(down));
    return down.calls();
  }

  @ParameterizedTest
  @MethodSource("placements")
  void theNearestAnnotationWins(Class<? extends Api> type, int calls, boolean classProxy) {
    app(NAMES)
        .withPropertyValues("spring.aop.proxy-target-class=" + classProxy)
        .withBean(type)
        .run(
            context -> {
              assertThat(log.warnings()).isEmpty();
              assertThat(callsOf(context.getBean(Api.class))).isEqualTo(calls);
              assertThat(AopUtils.isJdkDynamicProxy(context.getBean(Api.class)))
                  .isEqualTo(!classProxy && calls > 1);
            });
  }

  interface Store<T> {
    @Retryable(strategy = "four", fallback = "instead")
    T load(T key, Flaky flaky);

    default T instead(T key, Flaky flaky) {
      return key;
    }
  }

  static class NameStore implements Store<String> {
    @Override
    public String load(String key, Flaky flaky) {
      return flaky.call();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @SuppressWarnings("unchecked")
  void aGenericMethodIsRetriedOnceOverThroughItsBridge(boolean classProxy) {
    app(NAMES)
        .withPropertyValues("spring.aop.proxy-target-class=" + classProxy)
        .withBean(NameStore.class)
        .run(
            context -> {
              assertThat(log.warnings()).isEmpty();
              Flaky down = Flaky.down();
              assertThat(context.getBean(Store.class).load("key", down)).isEqualTo("key");
              assertThat(down.calls()).isEqualTo(4);
            });
  }

  @Test
  void withoutSpringsAopConfigurationItIsStillRetried() {
    app(NAMES)
        .withPropertyValues("spring.aop.auto=false")
        .withBean(OnInterfaceMethod.class)
        .run(context -> assertThat(callsOf(context.getBean(OnInterfaceMethod.class))).isEqualTo(4));
  }

  static class LaterBeans {
    @Bean
    @Lazy
    Api lazy() {
      return new OnClass();
    }

    @Bean
    @Scope("prototype")
    NearestMethod prototype() {
      return new NearestMethod();
    }

    @Bean
    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    OnInterface scoped() {
      return new OnInterface();
    }

    @Bean
    MethodApi lambda() {
      return Flaky::call;
    }

    @Bean
    Composed first() {
      return new Composed();
    }

    @Bean
    Api again(Composed first) {
      return first;
    }
  }

  @Test
  void lazyPrototypeScopedLambdaAndRepublishedBeansAreRetried() {
    app(NAMES)
        .withUserConfiguration(LaterBeans.class)
        .withBean(Object.class)
        .run(
            context -> {
              assertThat(log.warnings()).isEmpty();
              assertThat(
                      Stream.of("lazy", "prototype", "prototype", "scoped", "lambda", "again")
                          .map(name -> callsOf(context.getBean(name, Api.class))))
                  .containsExactly(2, 5, 5, 4, 4, 5);
            });
  }

  @Retryable(fallback = "instead")
  static class Whole {
    public String call(Flaky flaky) {
      return flaky.call();
    }

    public String instead(Flaky flaky) {
      return flaky.call();
    }

    protected String hidden(Flaky flaky) {
      return flaky.call();
    }

    @Override
    public String toString() {
      return "attempt " + Retries.currentAttempt();
    }
  }

  @Test
  void onATypeItLeavesOutObjectsMethodsTheFallbacksAndWhatIsNotPublic() {
    app()
        .withBean(Whole.class)
        .run(
            context -> {
              Whole whole = context.getBean(Whole.class);
              assertThat(whole).hasToString("attempt 0");
              assertThat(callsOf(whole::instead)).isOne();
              assertThat(callsOf(whole::hidden)).isOne();
              assertThat(callsOf(whole::call)).isEqualTo(3 + 1);
            });
  }

  static class Early implements RetryListener {
    final String answer;
    int heard;

    Early(Api api) {
      answer = api.call(new Flaky(0));
    }

    @Override
    public void onFailure(FailedAttempt failed) {
      heard++;
    }
  }

  static class Eager {
    final String answer;

    Eager(Api api) {
      answer = api.call(new Flaky(3));
    }
  }

  @Test
  void aCallDuringStartUpIsRetriedAndAListenerMayNeedARetriedBean() {
    app(NAMES)
        .withBean(OnInterface.class)
        .withBean(Early.class)
        .withBean(Eager.class)
        .run(
            context -> {
              assertThat(context.getBean(Eager.class).answer).isEqualTo("ok");
              assertThat(context.getBean(Early.class).answer).isEqualTo("ok");
              assertThat(context.getBean(Early.class).heard).isEqualTo(3);
              assertThat(context.getBean(Events.class).finishes).hasSize(2);
              assertThat(log.warnings()).isEmpty();
            });
  }

  private static final String POINTCUT = "execution(* dev.retry..PlacementTest.Api.call(..))";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPointcutAppliesAnEntryAndAnAnnotationWinsOverIt(boolean classProxy) {
    app(NAMES)
        .withPropertyValues(
            "retry.strategies.five.pointcut=" + POINTCUT,
            "spring.aop.proxy-target-class=" + classProxy)
        .withBean("plain", Plain.class)
        .withBean("annotated", OnClass.class)
        .run(
            context -> {
              assertThat(log.warnings()).isEmpty();
              assertThat(callsOf(context.getBean("plain", Api.class))).isEqualTo(5);
              assertThat(callsOf(context.getBean("annotated", Api.class))).isEqualTo(2);
            });
  }

  @Test
  void twoPointcutsOnOneMethodStopStartUp() {
    var app =
        app(NAMES)
            .withPropertyValues(
                "retry.strategies.five.pointcut=" + POINTCUT,
                "retry.strategies.two.pointcut=" + POINTCUT)
            .withBean(Plain.class);
    assertThat(Apps.refusal(app))
        .contains(
            "Plain.call is matched by retry.strategies.five.pointcut and retry.strategies.two.pointcut.");
  }

  @Test
  void aPointcutThatMatchesNothingGetsAWarning() {
    app("retry.strategies.api.pointcut: execution(* com.exmaple..*(..))")
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings())
        .containsExactly(
            "retry.strategies.api.pointcut matches no method of any bean, so it retries nothing.");
  }

  static class Waits {
    @Bean
    Strategy all() {
      return Strategy.maxAttempts(3, Strategy.always());
    }
  }

  @Test
  void aPointcutThatMatchesEverythingDoesNotRetryTheLibraryItself() {
    app("retry.strategies.all.pointcut: execution(* dev.retry..*(..))")
        .withUserConfiguration(Waits.class)
        .withBean(Plain.class)
        .run(
            context -> {
              assertThat(callsOf(context.getBean(Api.class))).isEqualTo(3);
              assertThat(context.getBean(Events.class).finishes).hasSize(1);
            });
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Retryable
  @interface Guarded {
    @AliasFor(annotation = Retryable.class, attribute = "retryOn")
    Class<? extends Throwable>[] on();

    @AliasFor(annotation = Retryable.class, attribute = "fallback")
    String orElse();
  }

  static class Aliased {
    @Guarded(on = IllegalStateException.class, orElse = "instead")
    public String call(Flaky flaky) {
      return flaky.call();
    }

    String instead(Flaky flaky) {
      return "after " + flaky.calls();
    }
  }

  @Test
  void aComposedAnnotationPassesOnItsAttributes() {
    app()
        .withBean(Aliased.class)
        .run(
            context -> {
              Aliased aliased = context.getBean(Aliased.class);
              assertThat(aliased.call(Flaky.down())).isEqualTo("after 3");
              assertThatNullPointerException().isThrownBy(() -> aliased.call(null));
              assertThat(context.getBean(Events.class).failures).hasSize(3 + 1);
            });
  }

  @Test
  void aChildContextRetriesOnceOverWithItsParentsStrategy() {
    app()
        .withBean("four", Strategy.class, () -> Strategy.maxAttempts(4, Strategy.always()))
        .run(
            parent ->
                app()
                    .withParent(parent)
                    .withBean(OnInterface.class)
                    .run(child -> assertThat(callsOf(child.getBean(Api.class))).isEqualTo(4)));
    assertThat(log.warnings()).singleElement().asString().contains("gave up");
  }

  static class Circular extends OnInterface {
    @Autowired Circular self;
  }

  @Test
  void aBeanInACircularReferenceIsRetried() {
    app(NAMES)
        .withAllowCircularReferences(true)
        .withBean(Circular.class)
        .run(context -> assertThat(callsOf(context.getBean(Api.class))).isEqualTo(4));
    assertThat(log.warnings()).singleElement().asString().contains("gave up");
  }
}
