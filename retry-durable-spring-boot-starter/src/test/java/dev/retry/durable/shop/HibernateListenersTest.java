package dev.retry.durable.shop;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.durable.DurableCalls;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PostCommitInsertEventListener;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.persister.entity.EntityPersister;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate calls its listeners in the middle of Spring's commit. The pool has auto-commit off. */
class HibernateListenersTest extends InTheShop {

  /** Stores a call for each note whose text starts with a prefix. */
  private class Listener implements PostCommitInsertEventListener {
    private final String prefix;

    Listener(String prefix) {
      this.prefix = prefix;
    }

    @Override
    public void onPostInsert(PostInsertEvent event) {
      if (event.getId().toString().startsWith(prefix)) {
        receipts.followUp("c-1", event.getId().toString());
      }
    }

    @Override
    public void onPostInsertCommitFailed(PostInsertEvent event) {
      onPostInsert(event);
    }

    @Override
    public boolean requiresPostCommitHandling(EntityPersister persister) {
      return true;
    }
  }

  private EventListenerRegistry listeners() {
    return context
        .getBean(EntityManagerFactory.class)
        .unwrap(SessionFactoryImplementor.class)
        .getServiceRegistry()
        .getService(EventListenerRegistry.class);
  }

  private void persist(boolean flushAndRollBack, String... notes) {
    context
        .getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              Stream.of(notes)
                  .map(Shop.Note::new)
                  .forEach(context.getBean(EntityManager.class)::persist);
              if (flushAndRollBack) {
                status.flush();
                status.setRollbackOnly();
              }
            });
  }

  @Test
  void aCallFromAListenerIsStoredUnlessItWasPartOfAFlushThatFailed() {
    listeners().appendListeners(EventType.POST_COMMIT_INSERT, new Listener("after"));
    listeners().appendListeners(EventType.POST_INSERT, new Listener("during"));
    persist(false, "after the commit", "during the flush", "taken");
    persist(true, "after the rollback");
    assertThatThrownBy(() -> persist(false, "during a failed flush", "taken"))
        .isInstanceOf(DataIntegrityViolationException.class);

    DurableCalls calls = context.getBean(DurableCalls.class);
    String[] stored =
        Stream.of("after the commit", "during the flush", "after the rollback")
            .map(note -> calls.idOf("follow-up", note))
            .toArray(String[]::new);
    eventually(() -> assertThat(script.attempts).containsExactlyInAnyOrder(stored));
    assertThat(calls.find(calls.idOf("follow-up", "during a failed flush"))).isEmpty();
  }
}
