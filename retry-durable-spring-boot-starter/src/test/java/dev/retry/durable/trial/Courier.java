package dev.retry.durable.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.Durable;
import dev.retry.durable.fixture.Apps;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.client.HttpClientErrorException;

/**
 * An instance that delivers to customers, in a JVM of its own. Each line of its input is a command,
 * which it answers with a line that starts with the command's first word.
 */
@Import({Apps.Jdbc.class, Courier.Deliveries.class})
public class Courier {

  private static final AtomicLong BACKLOG_STARTS = new AtomicLong();
  private static final AtomicLong LINE_CALLS = new AtomicLong();
  private static final AtomicLong LONG_STARTS = new AtomicLong();
  private static final BlockingQueue<Start> PROBES = new LinkedBlockingQueue<>();

  /** When a probe's attempt began, and how many calls of the backlog had begun by then. */
  private record Start(double millisAfterStoring, long backlogStarts) {}

  public static void main(String[] arguments) throws Exception {
    var application = new SpringApplication(Courier.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    try (var context = application.run(arguments)) {
      System.out.println("> ready");
      var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        String[] words = line.split(" ", -1);
        System.out.println("> " + words[0] + " " + answer(words, context));
      }
    }
  }

  private static Object answer(String[] words, ConfigurableApplicationContext context)
      throws InterruptedException {
    Deliveries deliveries = context.getBean(Deliveries.class);
    return switch (words[0]) {
      case "latency" -> latency(deliveries, words[1], Integer.parseInt(words[2]));
      case "overtaken" -> {
        probe(deliveries, words[1], 0);
        long before = BACKLOG_STARTS.get();
        yield Math.max(0, PROBES.take().backlogStarts() - before);
      }
      case "override" -> {
        context.getBean(RetrySettings.class).override(words[1], words[2], words[3]);
        yield "done";
      }
      case "micros" -> microsPerLineCall(Integer.parseInt(words[1]));
      case "heap" -> {
        System.gc();
        yield Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      }
      case "starts" -> LONG_STARTS.get();
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Stores a call for a healthy customer every 10 ms. Returns the median and 99th percentile. */
  private static String latency(Deliveries deliveries, String name, int calls)
      throws InterruptedException {
    for (int i = 0; i < calls; i++) {
      probe(deliveries, name, i);
      Thread.sleep(10);
    }
    double[] millis = new double[calls];
    for (int i = 0; i < calls; i++) {
      millis[i] = PROBES.take().millisAfterStoring();
    }
    Arrays.sort(millis);
    return millis[calls / 2] + " " + millis[calls * 99 / 100];
  }

  private static void probe(Deliveries deliveries, String name, int number) {
    if (name.equals("other")) {
      deliveries.other(System.nanoTime());
    } else {
      deliveries.webhook("customer " + number % 197, System.nanoTime());
    }
  }

  private static double microsPerLineCall(int calls) throws InterruptedException {
    long first = LINE_CALLS.get();
    while (LINE_CALLS.get() == first) {
      Thread.sleep(1);
    }
    long start = System.nanoTime();
    first = LINE_CALLS.get();
    while (LINE_CALLS.get() < first + calls) {
      Thread.sleep(5);
    }
    return (System.nanoTime() - start) / 1e3 / (LINE_CALLS.get() - first);
  }

  @Bean
  HikariDataSource dataSource(Environment environment) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl(environment.getRequiredProperty("url"));
    pool.setMaximumPoolSize(10);
    return pool;
  }

  public static class Deliveries {
    private final JdbcTemplate jdbc;

    Deliveries(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @Durable("webhook")
    @Retryable(strategy = "webhooks", key = "#customer")
    public void webhook(String customer, long storedAt) {
      switch (customer) {
        case "hangs" -> pause(600_000);
        case "down" -> throw new UncheckedIOException(new IOException());
        case "throttled" -> {
          var headers = new HttpHeaders();
          headers.add("Retry-After", "30");
          throw HttpClientErrorException.create(
              HttpStatus.TOO_MANY_REQUESTS, "", headers, new byte[0], null);
        }
        case "backlog" -> {
          BACKLOG_STARTS.incrementAndGet();
          pause(50);
        }
        default -> other(storedAt);
      }
    }

    @Durable("other")
    @Retryable("calls")
    public void other(long storedAt) {
      PROBES.add(new Start((System.nanoTime() - storedAt) / 1e6, BACKLOG_STARTS.get()));
    }

    @Durable("held")
    @Retryable("held")
    public void held() {}

    /** It counts a fault unless it finds the call before it as the last one of its line. */
    @Durable(value = "step", orderedBy = "#line")
    @Retryable(strategy = "calls", key = "#line")
    @Transactional(isolation = READ_COMMITTED)
    public void step(int line, int number) {
      jdbc.update(
          "update progress set faults = faults + case when last_call = ? then 0 else 1 end, last_call = ? where line = ?",
          number - 1,
          number,
          line);
      pause(2);
      if (ThreadLocalRandom.current().nextInt(10) == 0) {
        throw new IllegalStateException("One call in ten fails");
      }
    }

    @Durable(value = "count", orderedBy = "#line")
    @Retryable(strategy = "calls", key = "#line")
    public void count(int line) {
      LINE_CALLS.incrementAndGet();
    }

    @Durable("long-transaction")
    @Retryable("calls")
    @Transactional(isolation = READ_COMMITTED)
    public void longTransaction(int millis) {
      LONG_STARTS.incrementAndGet();
      pause(millis);
    }

    /** It holds a connection of which the library knows nothing. */
    @Durable("long-query")
    @Retryable("calls")
    public void longQuery(int millis) {
      LONG_STARTS.incrementAndGet();
      jdbc.execute(
          (Connection connection) -> {
            pause(millis);
            return true;
          });
    }

    @Durable("fill-heap")
    @Retryable("calls")
    @SuppressWarnings("ModifiedButNotUsed") // The list only keeps the heap full.
    public void fillHeap() {
      List<byte[]> ballast = new ArrayList<>(100_000);
      long end = System.nanoTime() + 4_000_000_000L;
      for (int size = 1 << 20; System.nanoTime() < end; ) {
        try {
          ballast.add(new byte[size]);
        } catch (OutOfMemoryError full) {
          size = Math.max(1, size / 8);
        }
      }
      ballast.clear();
      System.out.println("> freed");
    }

    private static void pause(int millis) {
      try {
        Thread.sleep(millis);
      } catch (InterruptedException interrupt) {
        throw new IllegalStateException(interrupt);
      }
    }
  }
}
