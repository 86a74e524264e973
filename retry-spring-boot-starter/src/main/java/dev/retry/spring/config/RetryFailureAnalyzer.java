package dev.retry.spring.config;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Makes Spring Boot show the report of a failed set-up in place of a stack trace. */
final class RetryFailureAnalyzer extends AbstractFailureAnalyzer<RetrySetupException> {

  @Override
  protected FailureAnalysis analyze(Throwable rootFailure, RetrySetupException cause) {
    return new FailureAnalysis(
        cause.getMessage(), "Apply the cure under each problem, and start again.", cause);
  }
}
