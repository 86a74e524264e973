package dev.retry.migrate.plan;

/** Says why some classes stay on spring-retry. Its message continues the word "because". */
final class NotConvertible extends RuntimeException {

  NotConvertible(String reason) {
    super(reason, null, false, false);
  }
}
