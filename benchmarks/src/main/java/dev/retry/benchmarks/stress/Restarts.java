package dev.retry.benchmarks.stress;

import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.NewThreads;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.OverridingClassLoader;

/** 200 {@link Lifetime}s, each in a class loader of its own, leave nothing behind. */
public final class Restarts {

  private static final int STARTS = Size.of(200);

  /** These fill the caches of Spring and the JDK. CGLIB keeps the very first loader for good. */
  private static final int WARM_UP_STARTS = 20;

  private final NewThreads threads = new NewThreads();
  private final Targets targets = new Targets("Starts and stops of a Spring context");

  private Restarts() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    var restarts = new Restarts();
    // As Boot's DevTools restart an application, and as a servlet container redeploys one.
    restarts.measure("application reloaded", "dev.retry.benchmarks.");
    restarts.measure("library reloaded too", "dev.retry.");
    restarts.targets.printAndExit();
  }

  private void measure(String how, String reloaded) throws ReflectiveOperationException {
    restart(WARM_UP_STARTS, reloaded);
    long before = settledBytes(reloaded);
    List<WeakReference<ClassLoader>> loaders = restart(STARTS, reloaded);
    long threadsLeft = threads.count();
    long loadersLeft = loaders.stream().filter(loader -> !loader.refersTo(null)).count();
    double bytesLeft = settledBytes(reloaded) - before;
    targets.note(how + ": starts", loaders.size());
    targets.exactly(how + ": threads left", (double) threadsLeft, 0);
    targets.exactly(how + ": class loaders left", (double) loadersLeft, 0);
    targets.under(how + ": bytes left per start", bytesLeft / STARTS, 2000);
  }

  /** The weak caches of Spring and the JDK only drop dead entries when they are next used. */
  private long settledBytes(String reloaded) throws ReflectiveOperationException {
    restart(1, reloaded);
    return Heap.liveBytes();
  }

  /** Then lets the library's threads end, which they do when idle, and collects the garbage. */
  private List<WeakReference<ClassLoader>> restart(int starts, String reloaded)
      throws ReflectiveOperationException {
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    while (loaders.size() < starts) {
      loaders.add(startAndStop(reloaded));
      Heap.liveBytes(); // Else weak tables grow to hold all the dead entries, and never shrink.
    }
    Patience.await(() -> threads.count() == 0);
    displaceLastRecord();
    Heap.liveBytes();
    return loaders;
  }

  private static WeakReference<ClassLoader> startAndStop(String reloaded)
      throws ReflectiveOperationException {
    ClassLoader parent = Restarts.class.getClassLoader();
    ClassLoader loader = reloading(reloaded);
    Thread.currentThread().setContextClassLoader(loader);
    try {
      run(Lifetime.class, loader);
    } finally {
      Thread.currentThread().setContextClassLoader(parent);
      LogFactory.release(loader); // Commons Logging asks this of whoever drops a class loader.
    }
    return new WeakReference<>(loader);
  }

  /** Java 17 remembers the last record class whose methods it linked, whoever's that is. */
  private static void displaceLastRecord() throws ReflectiveOperationException {
    run(DecoyRecord.class, reloading(DecoyRecord.class.getName()));
  }

  private static void run(Class<? extends Runnable> type, ClassLoader loader)
      throws ReflectiveOperationException {
    ((Runnable) loader.loadClass(type.getName()).getConstructor().newInstance()).run();
  }

  private static ClassLoader reloading(String prefix) {
    return new OverridingClassLoader(Restarts.class.getClassLoader()) {
      @Override
      protected boolean isEligibleForOverriding(String className) {
        return className.startsWith(prefix);
      }
    };
  }
}
