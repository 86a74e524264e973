package dev.retry.spring.config;

import java.math.BigDecimal;

/** A share of a whole, which a user writes as {@code 10%} or {@code 0.1}. */
public record Percentage(double value) {

  public static Percentage parse(String text) {
    boolean percent = text.endsWith("%");
    String number = percent ? text.substring(0, text.length() - 1).strip() : text;
    return new Percentage(new BigDecimal(number).doubleValue() / (percent ? 100 : 1));
  }
}
