package dev.retry.spring.docs;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Problems;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.strategy.NamedStrategy;
import dev.retry.spring.strategy.StrategyRegistry;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.web.client.RestClientResponseException;

/**
 * Runs every YAML example of the manual, alone and on top of the recommended defaults. A reader
 * copies both, and the defaults must not take away what the example promises.
 */
class YamlExamplesTest {

  /** A call that gets this far is taken to go on for ever. */
  private static final int ENDLESS = 1000;

  private static Map<String, Object> recommended;

  /** The strategies that stand beside {@code @Durable} in the manual's code. */
  private static final Set<String> DURABLE = new HashSet<>();

  @RegisterExtension final RetryLog log = new RetryLog();

  @BeforeAll
  static void readTheManual() throws IOException {
    String page = Files.readString(Manual.ROOT.resolve("docs/reference/outages.md"));
    Matcher block =
        Pattern.compile("(?s)## Recommended settings.*?```yaml\\R(.*?)```").matcher(page);
    assertThat(block.find()).isTrue();
    var source =
        (MapPropertySource)
            new YamlPropertySourceLoader()
                .load(
                    "page", new ByteArrayResource(block.group(1).getBytes(StandardCharsets.UTF_8)))
                .get(0);
    recommended = new HashMap<>(source.getSource());
    recommended.keySet().removeIf(key -> !key.startsWith("retry.defaults."));
    assertThat(recommended).containsKey("retry.defaults.budget");

    Pattern named = Pattern.compile("@Retryable\\((?:[^)]*strategy = |value = )?\"([^\"]+)\"");
    for (Manual.Block code : Manual.blocks("java|kotlin")) {
      for (String member : code.text().split("\\R\\s*\\R", -1)) {
        if (member.contains("@Durable")) {
          named.matcher(member).results().forEach(name -> DURABLE.add(name.group(1)));
        }
      }
    }
  }

  static List<Manual.Block> examples() throws IOException {
    return Manual.blocks("ya?ml");
  }

  @ParameterizedTest(name = "[{index}]")
  @MethodSource("examples")
  void anExampleStartsAndTheRecommendedDefaultsDoNotChangeHowItsCallsEnd(Manual.Block example) {
    Map<String, String> alone = endings(example, Map.of());

    assertThat(endings(example, recommended))
        .as("with the recommended defaults, %s", example)
        .isEqualTo(alone);
    assertThat(log.warnings())
        .as("%s", example)
        .noneMatch(warning -> warning.contains("Did you mean"));
  }

  /**
   * Tells how a call that keeps failing ends, for each strategy of the example and each of its
   * cases.
   */
  private static Map<String, String> endings(Manual.Block example, Map<String, Object> defaults) {
    Map<String, Object> below = new HashMap<>(defaults);
    below.put("retry.defaults.jitter", "none"); // Every run then has the same, longest waits.
    Map<String, String> endings = new TreeMap<>();
    app(example.text().replaceAll("jitter: \\w+", "jitter: none"))
        .withInitializer(
            context ->
                context
                    .getEnvironment()
                    .getPropertySources()
                    .addLast(new MapPropertySource("defaults", below)))
        .run(
            context -> {
              assertThat(context).as("%s", example).hasNotFailed();
              List<NamedStrategy> all = context.getBean(StrategyRegistry.class).all();
              List<Entry> cases =
                  all.stream()
                      .flatMap(named -> named.resolved().cases().stream())
                      .map(EntryWaits::entry)
                      .toList();
              for (NamedStrategy named : all) {
                if (named.resolved().hasEntry() && !cases.contains(named.entry())) {
                  endings.put(named.name(), ending(context, named, null));
                  for (EntryWaits taker : named.resolved().cases()) {
                    endings.put(
                        named.name() + " in the case " + taker.entry().name(),
                        ending(context, named, failureFor(taker.entry())));
                  }
                }
              }
            });
    return endings;
  }

  /** Without a failure, the attempts end in rejected results, which every strategy retries. */
  private static String ending(
      ApplicationContext context, NamedStrategy named, @Nullable Exception failure) {
    context.getBean(VirtualClock.class).advance(Duration.ofDays(1)); // This fills the budget again.
    var stored = DURABLE.contains(named.name()) ? new NamedStrategy.Stored("example", true) : null;
    Retry retry =
        named.retryFor(
            new NamedStrategy.Use(null, List.of(), List.of(), Guard.NONE, stored), new Problems());
    var attempts = new AtomicInteger();
    Throwable end =
        catchThrowable(
            () ->
                retry.callUntil(
                    () -> {
                      if (attempts.incrementAndGet() < ENDLESS && failure != null) {
                        throw failure;
                      }
                      return attempts.get();
                    },
                    attempt -> attempt == ENDLESS));
    return (end instanceof RetryLimitExceededException limit ? limit.outcome() : end)
        + " after "
        + attempts
        + " attempts";
  }

  private static @Nullable Exception failureFor(Entry taker) {
    if (!taker.ownTypes().isEmpty()) {
      return (Exception) new SpringObjenesis().newInstance(taker.ownTypes().get(0));
    }
    return taker.ownStatuses().stream()
        .filter(status -> status.matches("\\d.."))
        .map(status -> Integer.parseInt(status.replace("xx", "00")))
        .map(status -> new RestClientResponseException("failed", status, "", null, null, null))
        .findFirst()
        .orElse(null);
  }
}
