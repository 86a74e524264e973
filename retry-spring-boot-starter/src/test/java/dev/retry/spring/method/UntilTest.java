package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.config.Problems;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.ResolvableType;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;

class UntilTest {

  public static final class Job implements AutoCloseable {
    final String state;
    boolean closed;

    Job(String state) {
      this.state = state;
    }

    public String getState() {
      return state;
    }

    public Thread.State getPhase() {
      return Thread.State.NEW;
    }

    public boolean isDone() {
      return state.equals("done");
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  static class Jobs {
    @Retryable(until = "#result?.done")
    public Job poll(Iterator<Job> answers) {
      return answers.next();
    }

    @Retryable(until = "#result.done", fallback = "pending")
    public Job pollOrPending(Iterator<Job> answers) {
      return answers.next();
    }

    Job pending(Iterator<Job> answers) {
      return new Job("pending");
    }
  }

  private final ApplicationContextRunner app = app().withBean(Jobs.class);
  private final List<Job> running = List.of(new Job("#{1/0}"), new Job("${a}"), new Job("%s"));

  @Test
  void theCallIsRepeatedUntilItHolds() {
    app.run(
        context -> {
          Job done = new Job("done");
          assertThat(
                  context
                      .getBean(Jobs.class)
                      .poll(Arrays.asList(null, running.get(0), done).iterator()))
              .isSameAs(done);
          assertThat(List.of(running.get(0), done))
              .extracting(job -> job.closed)
              .containsExactly(true, false);
        });
  }

  @Test
  void rejectedValuesAreClosedButForTheOneThatTheCallerGets() {
    app.run(
        context -> {
          assertThatThrownBy(() -> context.getBean(Jobs.class).poll(running.iterator()))
              .isInstanceOfSatisfying(
                  RetryLimitExceededException.class,
                  limit -> assertThat(limit.lastResult()).isSameAs(running.get(2)));
          assertThat(running).extracting(job -> job.closed).containsExactly(true, true, false);
        });
  }

  @Test
  void theLastIsClosedTooIfAFallbackCannotSeeIt() {
    app.run(
        context -> {
          assertThat(context.getBean(Jobs.class).pollOrPending(running.iterator()).state)
              .isEqualTo("pending");
          assertThat(running).allMatch(job -> job.closed);
        });
  }

  @Test
  void aConditionThatThrowsEndsTheCallWithTheCause() {
    app.run(
        context ->
            assertThatIllegalStateException()
                .isThrownBy(
                    () ->
                        context
                            .getBean(Jobs.class)
                            .pollOrPending(Collections.<Job>singleton(null).iterator()))
                .withMessageContaining("the condition on the result threw")
                .withCauseInstanceOf(SpelEvaluationException.class));
  }

  private static Problems check(String condition, Class<?> result) {
    var problems = new Problems();
    BeanMethod site =
        BeanMethod.of(Jobs.class, ClassUtils.getMethod(Jobs.class, "poll", Iterator.class));
    var unused = UntilCondition.parse(condition, site, ResolvableType.forClass(result), problems);
    return problems;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#result.done &&`          | which is not valid SpEL
          `#{#result.done}`          | which is not valid SpEL
          result.done              | which does not use #result
          `#reslt.done`              | but #reslt is not known there
          @jobs.isDone(#result)    | but @jobs is not known there
          `#result.state = 'done'`   | which assigns with = where it should compare with ==
          """)
  void aBadConditionIsRefused(String condition, String why) {
    assertThatThrownBy(check(condition, Job.class)::throwIfAny)
        .hasMessageContaining("Jobs.poll has until = \"" + condition + "\", " + why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#result`                                       | boolean
          `#result.present && #result.get().anything`     | java.util.Optional
          `#result.?[#this != null].size() > 0`           | java.util.List
          `#result['state'] == 'done'`                    | java.util.Map
          `#result[state] == 'done'`                      | java.util.Map
          `#result.?[done && id > 0].size() > 0`          | java.util.List
          `#result.name() == 'NEW'`                       | java.lang.Thread$State
          `#result == T(java.lang.Thread.State).NEW`                | java.lang.Thread$State
          `#result > 0`                                   | int
          `#result.length > 0`                            | [B
          `#result.anything`                              | java.lang.Object
          `#result instanceof T(String) && #result.blank` | java.lang.CharSequence
          `#result.statusCode.is2xxSuccessful()`          | org.springframework.http.ResponseEntity
          `#result.statusCode.value == 200`               | org.springframework.http.ResponseEntity
          """)
  void whatCanHoldIsNotRefused(String condition, String result) throws ClassNotFoundException {
    assertThatCode(check(condition, ClassUtils.forName(result, null))::throwIfAny)
        .doesNotThrowAnyException();
  }

  static class Silent {
    @Retryable(until = "#result != null")
    public void call() {}
  }

  @Test
  void aMethodWithoutAResultStopsStartUp() {
    assertThat(refusal(app().withBean(Silent.class)))
        .contains(
            "Silent.call has until = \"#result != null\", but it has no single result to test.");
  }

  @Test
  void spelNeverFindsAnEnumEqualToAText() {
    assertThat(new SpelExpressionParser().parseRaw("phase == 'NEW'").getValue(new Job("")))
        .isEqualTo(false);
  }

  record Progress(Thread.State phase, int percent) {}

  static class Exports {
    @Retryable(until = "#result.body.percent == 100 && #result.body.phase.name() == 'NEW'")
    public ResponseEntity<Progress> poll(Iterator<Integer> percents) {
      return ResponseEntity.ok(new Progress(Thread.State.NEW, percents.next()));
    }
  }

  @Test
  void whatAGenericResultHoldsIsRead() {
    app()
        .withBean(Exports.class)
        .run(
            context ->
                assertThat(
                        context
                            .getBean(Exports.class)
                            .poll(List.of(50, 100).iterator())
                            .getBody()
                            .percent())
                    .isEqualTo(100));
  }

  public interface Task {}

  public record Export(boolean done) implements Task {}

  static class Tasks {
    @Retryable(until = "#result.done")
    public Task poll(Iterator<Boolean> answers) {
      return new Export(answers.next());
    }
  }

  @Test
  void aConditionMayReadWhatOnlyASubtypeOfTheResultHas() {
    app()
        .withBean(Tasks.class)
        .run(
            context ->
                assertThat(context.getBean(Tasks.class).poll(List.of(false, true).iterator()))
                    .isEqualTo(new Export(true)));
  }
}
