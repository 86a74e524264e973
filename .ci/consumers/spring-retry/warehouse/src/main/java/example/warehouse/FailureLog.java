package example.warehouse;

import java.util.ArrayList;
import java.util.List;
import org.springframework.retry.RetryCallback;
import org.springframework.retry.RetryContext;
import org.springframework.retry.RetryListener;
import org.springframework.stereotype.Component;

@Component
public class FailureLog implements RetryListener {

  final List<String> lines = new ArrayList<>();

  @Override
  public <T, E extends Throwable> void onError(
      RetryContext context, RetryCallback<T, E> callback, Throwable failure) {
    lines.add(failure.getMessage() + " " + context.getRetryCount());
  }

  @Override
  public <T, E extends Throwable> void close(
      RetryContext context, RetryCallback<T, E> callback, Throwable failure) {
    lines.add((failure == null ? "done" : "failed") + " after " + context.getRetryCount());
  }
}
