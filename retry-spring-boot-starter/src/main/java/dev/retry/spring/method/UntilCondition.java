package dev.retry.spring.method;

import dev.retry.spring.config.Problems;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;

/** A condition on a method's result. */
final class UntilCondition implements Predicate<@Nullable Object> {

  private final Expression condition;

  /** Its accessors remember what they have looked up. */
  private final StandardEvaluationContext template = new StandardEvaluationContext();

  private UntilCondition(Expression condition, @Nullable ClassLoader classes) {
    this.condition = condition;
    template.setTypeLocator(new StandardTypeLocator(classes));
    // Each is made on first use, which is not safe on several threads.
    template.applyDelegatesTo(new StandardEvaluationContext());
  }

  /** Returns null after adding a problem. */
  static @Nullable UntilCondition parse(
      String text, BeanMethod site, ResolvableType result, Problems problems) {
    String start = site.name() + " has until = \"" + text + "\", ";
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
        return new UntilCondition(condition, site.type().getClassLoader());
      }
    } catch (ParseException unreadable) {
      mistake = "which is not valid SpEL: " + unreadable.getSimpleMessage();
    }
    problems.add(
        start + mistake + ".",
        "Write a condition on #result, such as #result != null or #result.done.");
    return null;
  }

  /** The end of a sentence about the condition, or null. */
  private static @Nullable String findMistake(SpelNode root) {
    boolean usesResult = false;
    for (SpelNode node : flatten(root).toList()) {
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

  private static Stream<SpelNode> flatten(SpelNode node) {
    return Stream.concat(
        Stream.of(node),
        IntStream.range(0, node.getChildCount())
            .mapToObj(node::getChild)
            .flatMap(UntilCondition::flatten));
  }

  @Override
  public boolean test(@Nullable Object result) {
    var context = new StandardEvaluationContext();
    template.applyDelegatesTo(context);
    context.setVariable("result", result);
    return Boolean.TRUE.equals(condition.getValue(context, Boolean.class));
  }
}
