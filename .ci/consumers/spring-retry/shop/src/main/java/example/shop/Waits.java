package example.shop;

import example.clients.Remote;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Retryable;
import org.springframework.retry.support.RetrySynchronizationManager;
import org.springframework.stereotype.Service;

@Service
public class Waits {

  /** The first wait, in milliseconds. */
  private static final long FIRST = 20;

  @Retryable(maxAttempts = 4, backoff = @Backoff(delay = FIRST, multiplier = 3, maxDelay = 100))
  public String growing(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(maxAttempts = 4, backoff = @Backoff(delay = 30, maxDelay = 60))
  public String uniform(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      maxAttemptsExpression = "${retry.mail.attempts}",
      backoff = @Backoff(delayExpression = "${retry.mail.pause:30}"))
  public String byPlaceholder(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      maxAttemptsExpression = "#{${retry.mail.attempts}}",
      backoff = @Backoff(delayExpression = "#{${retry.mail.pause:30}}"))
  public String byPlaceholderInSpel(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      maxAttemptsExpression = "#{@tuning.attempts}",
      backoff = @Backoff(delayExpression = "#{@tuning.getPause()}"))
  public String byBean(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(maxAttemptsExpression = "${only.in.production}", backoff = @Backoff(1))
  public String neverCalledInTests(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(backoff = @Backoff(1))
  public int countsFailures(Remote remote) throws Exception {
    remote.call();
    return RetrySynchronizationManager.getContext().getRetryCount();
  }

  public String callsPrivate(Remote remote) throws Exception {
    return hidden(remote);
  }

  @Retryable
  private String hidden(Remote remote) throws Exception {
    return remote.call();
  }
}
