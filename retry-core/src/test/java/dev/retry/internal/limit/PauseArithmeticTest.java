package dev.retry.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pause's edges. A clock's readings can be any numbers, and can overflow. */
class PauseArithmeticTest {

  private static final long SECOND = 1_000_000_000L;
  private static final long HOUR = 3600 * SECOND;

  @ParameterizedTest
  @ValueSource(longs = {0, -HOUR, HOUR, Long.MAX_VALUE - SECOND})
  void itBindsUntilItsEndAndPacesForTenSecondsMore(long start) {
    var pause = new SharedPause(start, 5 * SECOND);
    pause.noteCaller(HOUR);
    long end = start + 5 * SECOND;
    long unpaced = end + 10 * SECOND;

    assertThat(pause.bindsAnyCaller(end - 1)).isTrue();
    assertThat(pause.available(HOUR, end - 1)).isZero();
    assertThat(pause.nextChanceFor(HOUR, end - 1)).isEqualTo(end);

    assertThat(pause.bindsAnyCaller(end)).isFalse();
    assertThat(pause.available(HOUR, end)).isEqualTo(1);
    assertThat(pause.nextChanceFor(HOUR, end)).isEqualTo(unpaced);

    assertThat(pause.isOver(unpaced - 1)).isFalse();
    assertThat(pause.isOver(unpaced)).isTrue();
    assertThat(pause.available(HOUR, unpaced)).isEqualTo(Limits.UNLIMITED);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -HOUR, HOUR, Long.MAX_VALUE - SECOND})
  void aLongerWaitExtendsItAndAShorterOneDoesNotEndIt(long start) {
    var pause = new SharedPause(start, 5 * SECOND);
    pause.renew(start + SECOND, 20 * SECOND);
    pause.renew(start + 2 * SECOND, SECOND);

    assertThat(pause.endFor(HOUR)).isEqualTo(start + 21 * SECOND);
    assertThat(pause.endFor(3 * SECOND)).isEqualTo(start + 4 * SECOND);
    assertThat(pause.isOver(start + 30 * SECOND)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 16})
  void onlyBeyondSixteenResponsesDoesItBindLongerThanAnyOfThem(int laterResponses) {
    var pause = new SharedPause(0, 100 * SECOND);
    for (int second = 1; second < laterResponses; second++) {
      pause.renew(second * SECOND, (100 - 2 * second) * SECOND);
    }
    pause.renew(laterResponses * SECOND, SECOND);

    long lastLongResponse = laterResponses == 15 ? 14 : 16;
    assertThat(pause.endFor(30 * SECOND)).isEqualTo((lastLongResponse + 30) * SECOND);
  }
}
