package dev.retry.migrate.plan;

import dev.retry.migrate.source.Attributes;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number in one of spring-retry's annotations, such as {@code delay} or {@code delayExpression}.
 *
 * @param expression the text of the expression, or an empty text for a plain number
 * @param number the plain number
 * @param isLate whether spring-retry evaluates it during the call, and so cannot see its value when
 *     it chooses the kind of wait. That is so for every expression without {@code #{…}}
 */
record Amount(String expression, double number, boolean isLate) {

  private static final Pattern TEMPLATE = Pattern.compile("#\\{\\s*('?)(.*?)\\1\\s*}");

  /**
   * A century in milliseconds. It stands for Long.MAX_VALUE, which a double cannot hold exactly.
   */
  private static final double LARGEST = 36_500 * 86_400_000.0;

  static Amount of(double number) {
    return new Amount("", Math.min(number, LARGEST), false);
  }

  /** Reads an attribute, or its twin with the suffix "Expression", which takes precedence. */
  static Amount read(Attributes attributes, String name, double unwritten) {
    String expression = attributes.text(name + "Expression");
    if (expression.isEmpty()) {
      return of(attributes.number(name, unwritten));
    }
    boolean isLate = !expression.contains("#{");
    if (unwrap(expression).matches("\\d+(\\.\\d+)?")) {
      return new Amount("", Double.parseDouble(unwrap(expression)), isLate);
    }
    if (isLate && expression.matches("(?s).*(\\bargs\\s*\\[|#root|#this).*")) {
      throw new NotConvertible(
          "its "
              + name
              + "Expression reads the arguments of the call, which a strategy cannot see");
    }
    return new Amount(expression, Double.NaN, isLate);
  }

  private static String unwrap(String expression) {
    Matcher template = TEMPLATE.matcher(expression);
    return template.matches() ? template.group(2) : expression;
  }

  boolean isNumber() {
    return expression.isEmpty();
  }

  Optional<Placeholder> placeholder() {
    return Placeholder.parse(unwrap(expression));
  }

  /** Writes a number or a placeholder as the value of a key. */
  String asSetting() {
    return isNumber()
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
        : unwrap(expression);
  }

  /** Writes it as a duration. A placeholder stays as it is, since a bare number is milliseconds. */
  String asDuration() {
    if (!isNumber()) {
      return asSetting();
    }
    long millis = (long) number;
    return millis % 60_000 == 0
        ? millis / 60_000 + "m"
        : millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }

  /** Writes it as Java code for the generated class, which has the method {@code evaluate}. */
  String asCode(String boxedType) {
    return isNumber()
        ? asSetting() + (number > Integer.MAX_VALUE ? "L" : "")
        : evaluation(expression, "null", boxedType);
  }

  static String evaluation(String expression, String root, String boxedType) {
    String escaped =
        expression
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
    return "evaluate(\"%s\", %s, %s.class)".formatted(escaped, root, boxedType);
  }
}
