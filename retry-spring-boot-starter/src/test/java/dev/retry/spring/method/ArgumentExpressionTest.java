package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Problems;
import dev.retry.spring.fixture.RetryLog;
import java.nio.CharBuffer;
import java.time.DayOfWeek;
import java.util.List;
import java.util.UUID;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.util.ClassUtils;

class ArgumentExpressionTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  record Order(String customer, List<Order> parts) {}

  interface Sender {
    String send(String tenant, Object anything, Order order);
  }

  static class Hooks implements Sender {
    @Override
    public String send(String customerId, Object value, Order order) {
      return "sent";
    }
  }

  private static final Order ORDER = new Order("ann", List.of(new Order("bob", List.of())));

  private final Problems problems = new Problems();

  private ArgumentExpression parse(String text) {
    var beans = new DefaultListableBeanFactory();
    beans.registerSingleton("region", "eu");
    var method =
        BeanMethod.of(Hooks.class, ClassUtils.getMethod(Hooks.class, "send", (Class<?>[]) null));
    return ArgumentExpression.parse("key", text, method, beans, problems);
  }

  private String keyOf(String text, Object value, Order order) {
    ArgumentExpression expression = parse(text);
    problems.throwIfAny();
    var proxy = new ProxyFactory(new Hooks());
    proxy.addAdvice((MethodInterceptor) expression::text);
    return ((Sender) proxy.getProxy()).send("Acme", value, order);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "#customerId ; Acme",
        "#tenant ; Acme",
        "#p0 ; Acme",
        "#a1 ; 7",
        "#root.args[0] ; Acme",
        "methodName ; send",
        "#order.customer ; ann",
        "#order.parts.![customer][0] ; bob",
        "#customerId.toLowerCase() + ':' + #value ; acme:7",
        "T(java.lang.Math).floorMod(#value, 4) ; 3",
        "@region + #p1 ; eu7",
        "'fixed' ; fixed",
      })
  void anExpressionSeesWhatItWouldInCacheable(String text, String key) {
    assertThat(keyOf(text, 7, ORDER)).isEqualTo(key);
  }

  @Test
  void aTextANumberAnEnumOrAUuidIsAKeyAndNullIsNone() {
    assertThat(keyOf("#value", CharBuffer.wrap("#p0 ${x}"), null)).isEqualTo("#p0 ${x}");
    assertThat(keyOf("#value", 12L, null)).isEqualTo("12");
    assertThat(keyOf("#value", DayOfWeek.MONDAY, null)).isEqualTo("MONDAY");
    assertThat(keyOf("#value", new UUID(0, 1), null))
        .isEqualTo("00000000-0000-0000-0000-000000000001");
    assertThat(keyOf("#value", null, null)).isNull();
    assertThat(keyOf("#order?.customer", null, null)).isNull();
  }

  @Test
  void anotherTypeOrAThrowIsRefusedWithoutQuotingTheArgument() {
    assertThatIllegalStateException()
        .isThrownBy(() -> keyOf("#value", true, null))
        .withMessage(
            "Hooks.send has key = \"#value\", which gave a java.lang.Boolean. Make it give a text, a number, an enum or a UUID.");
    assertThatIllegalStateException()
        .isThrownBy(() -> keyOf("#order.customer", null, null))
        .withMessageStartingWith("Hooks.send has key = \"#order.customer\", which threw")
        .withStackTraceContaining("cannot be found on null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "#custmerId ; Did you mean \"customerId\"? It has #customerId, #value, #order, #tenant, #anything.",
        "#p3 ; the method has no parameter p3",
        "#result ; the method has no parameter result",
        "'a' + #nothing ; the method has no parameter nothing",
        "customerId ; Write #customerId for a parameter",
        "order.customer ; Write #order for a parameter",
        "#order. ; is not valid SpEL",
        "#{#customerId} ; without #{…} or ${…}",
        "@regoin ; there is no bean regoin",
        "#value = 1 ; changes a value",
      })
  void aMistakeIsFoundBeforeAnyCall(String text, String message) {
    assertThat(parse(text)).isNull();
    assertThat(problems.report()).contains("Hooks.send has key = \"" + text + "\"", message);
  }

  static class Misspelt {
    @Retryable(key = "#custmer")
    public void send(String customer) {}
  }

  static class WholeOrder {
    @Retryable(key = "#order")
    public void send(Order order) {}
  }

  @Test
  void startUpRefusesAnUnknownVariableAndWarnsOfATypeThatIsNeverAKey() {
    assertThat(refusal(app().withBean(Misspelt.class)))
        .contains("Misspelt.send has key = \"#custmer\", but the method has no parameter custmer.");
    app().withBean(WholeOrder.class).run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).singleElement().asString().contains("WholeOrder.send", "every call");
  }
}
