package example.shop;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import example.clients.Remote;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig({RetryConfig.class, Filters.class})
class WithoutBootTest {

  @Autowired Filters filters;

  @Test
  void aContextWithoutSpringBootHasTheSameRules() {
    var busy = new Remote(nCopies(9, new IOException("busy")));
    var gone = new Remote(nCopies(9, new IOException("gone")));
    assertThatIOException().isThrownBy(() -> filters.byExpression(busy));
    assertThatIOException().isThrownBy(() -> filters.byExpression(gone));
    assertThat(busy.attempts()).isEqualTo(3);
    assertThat(gone.attempts()).isEqualTo(1);
  }
}
