package example.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import java.io.IOException;
import java.util.List;
import org.springframework.stereotype.Component;

/** Every attribute of the annotation, and every place for it. */
@Component
record Annotations(Remote remote, Remote.Whole whole, LastCall last) {

  void check() throws IOException {
    assertThat(remote.thirdTime()).isEqualTo(3);
    assertThat(last.summary).isEqualTo("default succeeded at 3");
    assertThat(Retries.currentAttempt()).isZero();
    assertThat(remote.threadOfSecondAttempt().join()).isEqualTo("later");

    assertThatThrownBy(() -> remote.filtered(new IllegalArgumentException()))
        .isInstanceOf(RetryLimitExceededException.class);
    for (var failure : List.of(new NumberFormatException(), new IOException())) {
      assertThatThrownBy(() -> remote.filtered(failure)).isSameAs(failure);
    }

    assertThat(remote.poll(9)).isEqualTo(2);
    assertThat(remote.poll(1)).isEqualTo(-1);
    assertThat(remote.read("rate")).isEqualTo("cached rate");

    assertThatThrownBy(whole::fail).isInstanceOf(RetryLimitExceededException.class);
    assertThat(last.summary).isEqualTo("custom ran out of attempts at 3");
    assertThatThrownBy(remote::unannotated).isInstanceOf(RetryLimitExceededException.class);
    assertThat(last.summary).isEqualTo("woven ran out of attempts at 2");
  }
}
