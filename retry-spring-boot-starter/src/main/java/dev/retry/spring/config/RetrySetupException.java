package dev.retry.spring.config;

/** Thrown when the set-up has mistakes. The message is the whole report. */
public final class RetrySetupException extends IllegalStateException {

  public RetrySetupException(String report) {
    super(report);
  }
}
