package dev.retry.spring.config;

/** Its message is the whole report. */
public final class RetrySetupException extends IllegalStateException {

  public RetrySetupException(String report) {
    super(report);
  }
}
