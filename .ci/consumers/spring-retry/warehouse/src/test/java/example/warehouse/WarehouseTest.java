package example.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
class WarehouseTest {

  @Autowired Picker picker;
  @Autowired Deliveries deliveries;
  @Autowired FailureLog log;

  private final AtomicInteger attempts = new AtomicInteger();
  private final Runnable failsTwice =
      () -> {
        if (attempts.incrementAndGet() <= 2) {
          throw new IllegalStateException("jam");
        }
      };

  @BeforeEach
  void clearTheLog() {
    log.lines.clear();
  }

  @Test
  void aNamedListenerHearsEachFailureAndTheEnd() {
    picker.pick(failsTwice);
    assertThat(log.lines).containsExactly("jam 1", "jam 2", "done after 2");
  }

  @Test
  void aListenerBeanHearsAMethodThatNamesNone() {
    assertThatIllegalStateException().isThrownBy(() -> picker.pack(failsTwice));
    assertThat(log.lines).containsExactly("jam 1", "jam 2", "failed after 2");
  }

  @Test
  void aMethodCanDoWithoutListeners() {
    picker.sweep(failsTwice);
    assertThat(log.lines).isEmpty();
  }

  @Test
  void aStatefulRetryCountsAcrossCalls() {
    assertThatIllegalStateException().isThrownBy(() -> deliveries.receive(failsTwice));
    assertThatIllegalStateException().isThrownBy(() -> deliveries.receive(failsTwice));
    assertThatThrownBy(() -> deliveries.receive(failsTwice)).hasMessageContaining("exhausted");
    assertThat(attempts).hasValue(2);
  }

  @Test
  void aTemplateThatIsHandedToSpringAmqpRetries() {
    ConnectionFactory broker = mock();
    when(broker.createConnection()).thenThrow(new AmqpException("down"));
    assertThatThrownBy(() -> new Publisher(broker).publish("packed")).hasMessage("down");
    verify(broker, times(4)).createConnection();
  }
}
