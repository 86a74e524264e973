package dev.retry.spring.method;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.KeyText;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ResolvableType;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.OpDec;
import org.springframework.expression.spel.ast.OpInc;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/**
 * An annotation's attribute that is SpEL over a method's arguments, as the key of
 * {@code @Cacheable} is. It is parsed and checked once, and any thread may evaluate it.
 */
public final class ArgumentExpression {

  /** The start of every message, such as {@code Hooks.deliver has key = "#id"}. */
  private final String subject;

  private final BeanMethod method;
  private final SpelExpression expression;
  private final Map<String, Integer> positions;
  private final StandardEvaluationContext shared;

  /** The argument that is the whole expression, which then needs no evaluation. Otherwise -1. */
  private final int onlyArgument;

  private ArgumentExpression(
      String subject, BeanMethod method, SpelExpression expression, BeanFactory beans) {
    this.subject = subject;
    this.method = method;
    this.expression = expression;
    positions = positionsIn(method);
    shared = SpelExpressions.sharedContext(method.type().getClassLoader());
    shared.setBeanResolver(new BeanFactoryResolver(beans));
    SpelNode root = expression.getAST();
    onlyArgument =
        root instanceof VariableReference ? positions.getOrDefault(nameOf(root), -1) : -1;
  }

  /**
   * Returns null if the text is blank, or after adding a problem.
   *
   * @param attribute the name of the annotation's attribute, for messages
   * @param beans what {@code @name} in the expression refers to
   */
  public static @Nullable ArgumentExpression parse(
      String attribute, String text, BeanMethod method, BeanFactory beans, Problems problems) {
    if (text.isBlank()) {
      return null;
    }
    String subject = method.name() + " has " + attribute + " = \"" + text + "\"";
    SpelExpression expression;
    try {
      expression = new SpelExpressionParser().parseRaw(text);
    } catch (ParseException unreadable) {
      problems.add(
          subject + ", which is not valid SpEL: " + unreadable.getSimpleMessage() + ".",
          "Write an expression over the arguments, such as #id or #order.customerId, without #{…} or ${…} around it.");
      return null;
    }
    var parsed = new ArgumentExpression(subject, method, expression, beans);
    var mistakes = new Problems();
    parsed.check(expression.getAST(), true, beans, mistakes);
    problems.addAll(mistakes);
    return mistakes.isEmpty() ? parsed : null;
  }

  /** Registers what the expression can read by reflection in a native image. */
  public static void registerHints(String text, BeanMethod method, ReflectionHints hints) {
    if (!text.isBlank()) {
      hints.registerType(ArgumentContext.Root.class, MemberCategory.INVOKE_PUBLIC_METHODS);
      for (int i = 0; i < method.parameters().size(); i++) {
        SpelExpressions.registerReadable(
            ResolvableType.forMethodParameter(method.method(), i, method.type()), hints);
      }
    }
  }

  /**
   * Evaluates the expression for one call.
   *
   * @throws IllegalStateException if the expression throws
   */
  public @Nullable Object value(MethodInvocation invocation) {
    if (onlyArgument >= 0) {
      return invocation.getArguments()[onlyArgument];
    }
    try {
      return expression.getValue(
          new ArgumentContext(shared, positions, new ArgumentContext.Root(method, invocation)));
    } catch (RuntimeException thrown) {
      IllegalStateException refusal =
          refusal(
              "threw " + thrown.getClass().getName(),
              "Correct the expression. Where a value can be null, write ?. in place of the dot after it.");
      refusal.initCause(thrown);
      throw refusal;
    }
  }

  /**
   * Evaluates the expression for one call, and returns its value as the text of a key.
   *
   * @throws IllegalStateException if the expression throws, or its value cannot be a key
   */
  public @Nullable String text(MethodInvocation invocation) {
    Object value = value(invocation);
    if (value == null) {
      return null;
    }
    String text = KeyText.of(value);
    if (text == null) {
      throw refusal(
          "gave a " + value.getClass().getName(), "Make it give " + KeyText.ALLOWED + ".");
    }
    return text;
  }

  /**
   * Makes the exception for a call whose value cannot be used.
   *
   * @param what what the expression did, such as "gave null". It must not quote an argument
   * @param cure a whole sentence
   */
  public IllegalStateException refusal(String what, String cure) {
    return new IllegalStateException(subject + ", which " + what + ". " + cure);
  }

  /** Warns at start-up if the expression is a parameter whose type can never be a key. */
  public void warnIfNeverText() {
    Class<?> type = onlyArgument < 0 ? Object.class : method.parameters().get(onlyArgument);
    if (!KeyText.fitsIn(type)) {
      Logs.RETRY.warn(
          "%s, which is a %s, so every call with such an argument fails. Use a property of the argument that is %s."
              .formatted(subject, type.getTypeName(), KeyText.ALLOWED));
    }
  }

  /**
   * Checks a node and all below it.
   *
   * @param onRoot whether a bare name in this node is a property of {@code #root}
   */
  private void check(SpelNode node, boolean onRoot, BeanFactory beans, Problems problems) {
    if (node instanceof Assign || node instanceof OpInc || node instanceof OpDec) {
      problems.add(subject + ", which changes a value.", "Write an expression that only reads.");
    } else if (node instanceof FunctionReference
        || (node instanceof VariableReference
            && !positions.containsKey(nameOf(node))
            && !nameOf(node).matches("root|this"))) {
      problems.add(
          subject + ", but the method has no parameter " + nameOf(node) + ".",
          cureForUnknown(nameOf(node)));
    } else if (node instanceof BeanReference && !beans.containsBean(nameOf(node))) {
      problems.add(
          subject + ", but there is no bean " + nameOf(node) + ".",
          "Declare that bean, or correct the name.");
    } else if (onRoot
        && node instanceof PropertyOrFieldReference property
        && !ArgumentContext.Root.PROPERTIES.contains(property.getName())) {
      problems.add(
          subject + ", but " + property.getName() + " means nothing there.",
          "Write #%s for a parameter, or '%1$s' for a fixed text.".formatted(property.getName()));
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      boolean onElement = node instanceof Projection || node instanceof Selection;
      boolean onEarlierStep = node instanceof CompoundExpression && i > 0;
      check(node.getChild(i), onRoot && !onElement && !onEarlierStep, beans, problems);
    }
  }

  private String cureForUnknown(String name) {
    List<String> names = positions.keySet().stream().filter(n -> !n.matches("[ap]\\d+")).toList();
    if (positions.isEmpty()) {
      return "Give the method a parameter, or remove the expression.";
    }
    return names.isEmpty()
        ? "The class file has no names of parameters. Compile with -parameters, or write #p0 for the first."
        : Spelling.didYouMean(name, names) + "It has #" + String.join(", #", names) + ".";
  }

  /** The name of a variable or a bean, without its sign or quotes. */
  private static String nameOf(SpelNode reference) {
    return reference.toStringAST().substring(1).replace("'", "");
  }

  /** The annotation may be on an interface that names the parameters differently, so both count. */
  private static Map<String, Integer> positionsIn(BeanMethod method) {
    int count = method.parameters().size();
    Map<String, Integer> positions = new LinkedHashMap<>();
    Stream<Method> overridden =
        TypeHierarchy.of(method.type()).stream()
            .flatMap(type -> Arrays.stream(TypeHierarchy.methodsOf(type)))
            .filter(method::isReachedBy);
    var discoverer = new DefaultParameterNameDiscoverer();
    for (Method declared : Stream.concat(Stream.of(method.method()), overridden).toList()) {
      @Nullable String[] names = discoverer.getParameterNames(declared);
      for (int i = 0; names != null && i < Math.min(count, names.length); i++) {
        if (names[i] != null) {
          positions.putIfAbsent(names[i], i);
        }
      }
    }
    for (int i = 0; i < count; i++) {
      positions.putIfAbsent("p" + i, i);
      positions.putIfAbsent("a" + i, i);
    }
    return positions;
  }
}
