package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.retry.Retry;
import dev.retry.spring.Retries;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A name may come from a request. */
class NamesTest {

  @Test
  void noSpellingThatACallerMakesUpIsKept() {
    app("retry.strategies.abcdefghijklmnopqrs.max-attempts: 2")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              Retry first = retries.get("abcdefghijklmnopqrs");
              List<WeakReference<String>> samples = new ArrayList<>();
              for (int bits = 1; bits <= 300_000; bits++) {
                String spelling = spelling(bits);
                if (retries.get(spelling) != first || bits % 1000 == 0) {
                  assertThat(retries.get(spelling)).isSameAs(first);
                  samples.add(new WeakReference<>(spelling));
                }
              }
              System.gc();
              assertThat(samples.subList(0, 299)).allMatch(sample -> sample.get() == null);
            });
  }

  private static String spelling(int bits) {
    char[] letters = new char[19];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) (((bits >> i & 1) == 1 ? 'A' : 'a') + i);
    }
    return new String(letters);
  }

  @Test
  void anUnknownNameGetsAShortRefusalHoweverLongOrOddItIs() {
    app("retry.strategies.api.max-attempts: 2")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> retries.get("x\n".repeat(2_500_000)))
                  .satisfies(
                      refusal ->
                          assertThat(refusal.getMessage())
                              .hasSizeLessThan(500)
                              .hasLineCount(1)
                              .contains("Known: api"));
            });
  }
}
