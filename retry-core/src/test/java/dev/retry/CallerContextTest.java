package dev.retry;

import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.spi.CallerContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored") // An Invoker hands its futures on as Objects.
class CallerContextTest extends Fixture {

  private static final ThreadLocal<String> ID = new ThreadLocal<>();

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final List<Object> seen = new CopyOnWriteArrayList<>();

  private Retry carrying(Supplier<CallerContext> context, Retry.Builder builder) {
    return with(builder.executor(queue::add), policy -> policy.callerContext = context);
  }

  private static CallerContext captureId() {
    String id = ID.get();
    return () -> {
      ID.set(id);
      return ID::remove;
    };
  }

  private String noteId(String where) {
    seen.add(where + " " + ID.get());
    return where;
  }

  @Test
  void laterAttemptsListenersAndTheFallbackSeeTheCallersContextAndNoneOfItStays() {
    var second = new CompletableFuture<Object>();
    Callable<Object> looks =
        () -> {
          noteId("attempt");
          return second;
        };
    Retry retry =
        carrying(CallerContextTest::captureId, attempts(2).listener(failed -> noteId("listener")));
    ID.set("42");
    var result =
        Engine.of(retry)
            .callAsync(
                Runner.invoker(Script::call, null, limit -> completedFuture(noteId("fallback"))),
                new Script(down, looks));
    ID.remove();
    queue.remove().run();
    second.completeExceptionally(down);

    assertThat(resultOf(result)).isEqualTo("fallback");
    assertThat(seen).containsExactly("listener 42", "attempt 42", "listener 42", "fallback 42");
    assertThat(ID.get()).isNull();
  }

  @Test
  void aCallbackOnTheResultSeesNothingOfTheCallersContext() {
    ID.set("42");
    var shared =
        carrying(CallerContextTest::captureId, attempts(2))
            .callAsync(new Script(down, "ok")::stage);
    ID.remove();
    shared.thenRun(() -> noteId("callback"));
    queue.remove().run();

    assertThat(seen).containsExactly("callback null");
  }

  @Test
  void aContextThatThrowsIsLoggedAndTheCallGoesOn() {
    var bug = new AssertionError("bug");
    CallerContext cannotEnter = () -> Script.raise(bug);
    CallerContext cannotLeave = () -> () -> Script.raise(bug);
    for (var context :
        List.<Supplier<CallerContext>>of(
            () -> Script.raise(bug), () -> cannotEnter, () -> cannotLeave)) {
      var result = carrying(context, attempts(2)).callAsync(new Script(down, "ok")::stage);
      queue.remove().run();
      assertThat(result).isCompletedWithValue("ok");
    }
    assertThat(logged).map(LogRecord::getThrown).containsExactly(bug, bug, bug);
  }

  /** Starts a call from a thread with this class loader. Its second attempt notes its own. */
  private CompletableFuture<Object> callWith(ClassLoader loader) {
    Callable<Object> looks = () -> seen.add(Thread.currentThread().getContextClassLoader());
    return resultOf(
        inThread(
                () -> {
                  Thread.currentThread().setContextClassLoader(loader);
                  return attempts(2)
                      .executor(queue::add)
                      .build()
                      .callAsync(new Script(down, looks)::stage);
                })
            .result());
  }

  @Test
  void aLaterAttemptBorrowsTheCallersClassLoader() {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    ClassLoader callers = new ClassLoader() {};
    var result = callWith(callers);
    queue.remove().run();

    assertThat(result).isCompleted();
    assertThat(seen).containsExactly(callers);
    assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(own);
  }

  @Test
  void aThreadThatRefusesAnotherClassLoaderStillRunsTheAttempt() throws InterruptedException {
    var result = callWith(new ClassLoader() {});
    Thread strict =
        new Thread(queue.remove()) {
          @Override
          public void setContextClassLoader(ClassLoader loader) {
            throw new SecurityException();
          }
        };
    strict.setUncaughtExceptionHandler((thread, thrown) -> seen.add(thrown));
    strict.start();
    strict.join();

    assertThat(result).isCompleted();
    assertThat(seen).containsExactly(strict.getContextClassLoader());
  }
}
