package dev.retry.spring.method;

import dev.retry.spring.config.Problems;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ClassUtils;

/** The {@code until} of an annotation: a SpEL condition on the method's result. */
final class UntilCondition implements Predicate<@Nullable Object> {

  private final Expression condition;

  private final StandardEvaluationContext shared;

  private UntilCondition(Expression condition, @Nullable ClassLoader classes) {
    this.condition = condition;
    this.shared = SpelExpressions.sharedContext(classes);
  }

  /** Returns null after adding a problem. */
  static @Nullable UntilCondition parse(
      String text, BeanMethod beanMethod, ResolvableType result, Problems problems) {
    String start = beanMethod.name() + " has until = \"" + text + "\", ";
    Class<?> type = result.resolve(Object.class);
    if (ClassUtils.isVoidType(type) || type.getName().equals("kotlin.Unit")) {
      problems.add(
          start + "but it has no single result to test.", "Remove until, or return one value.");
      return null;
    }
    String mistake;
    try {
      SpelExpression condition = new SpelExpressionParser().parseRaw(text);
      mistake = findMistake(condition.getAST());
      if (mistake == null) {
        return new UntilCondition(condition, beanMethod.type().getClassLoader());
      }
    } catch (ParseException unreadable) {
      mistake = "which is not valid SpEL: " + unreadable.getSimpleMessage();
    }
    problems.add(
        start + mistake + ".",
        "Write a condition on #result, such as #result != null or #result.done.");
    return null;
  }

  /**
   * Describes what is wrong with the condition, as the end of a sentence. Returns null if nothing
   * is.
   */
  private static @Nullable String findMistake(SpelNode root) {
    boolean usesResult = false;
    for (SpelNode node : SpelExpressions.nodesOf(root).toList()) {
      String text = node.toStringAST();
      if (node instanceof Assign) {
        return "which assigns with = where it should compare with ==";
      }
      if (node instanceof BeanReference
          || (node instanceof VariableReference && !text.matches("#result|#this"))) {
        return "but " + text + " is not known there";
      }
      usesResult |= text.equals("#result");
    }
    return usesResult ? null : "which does not use #result";
  }

  @Override
  public boolean test(@Nullable Object result) {
    var context = new StandardEvaluationContext();
    shared.applyDelegatesTo(context);
    context.setVariable("result", result);
    return Boolean.TRUE.equals(condition.getValue(context, Boolean.class));
  }
}
