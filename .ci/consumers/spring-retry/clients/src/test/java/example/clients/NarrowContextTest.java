package example.clients;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.retry.annotation.EnableRetry;

@SpringBootTest(classes = RatesClient.class)
@EnableRetry
class NarrowContextTest {

  @Autowired RatesClient rates;

  @Test
  void aTestThatNamesItsClassesHasRetries() throws Exception {
    assertThat(rates.withConstants(new Remote(nCopies(3, new IOException())))).isEqualTo("answer");
  }
}
