package dev.retry.spring.guide.start;

import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.fixture.Apps.waits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.guide.GuidePage;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Checks what the page "Get started" says. */
class DemoTest {

  private static final GuidePage PAGE = new GuidePage("get-started");

  private final ApplicationContextRunner app = Apps.app(PAGE.yaml()).withBean(Demo.Greeter.class);

  @Test
  @Tag("slow")
  @ExtendWith(OutputCaptureExtension.class)
  void theWholeApplicationPrintsItsGreeting(CapturedOutput output) {
    new SpringApplicationBuilder(Demo.class)
        .web(WebApplicationType.NONE)
        .properties(
            "spring.autoconfigure.exclude="
                + "org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration")
        .initializers(context -> Apps.addYaml(context.getEnvironment(), PAGE.yaml()))
        .run()
        .close();

    assertThat(output).contains("Hello Ada, at attempt 3");
  }

  @Test
  void theTwoWaitsAreAtMost200And400Milliseconds() {
    app.withPropertyValues("retry.strategies.greetings.jitter=none")
        .run(
            context -> {
              context.getBean(Demo.Greeter.class).greet("Ada");
              assertThat(waits(context)).map(wait -> wait.toMillis()).containsExactly(200L, 400L);
            });
  }

  @Test
  void withTwoAttemptsTheCallerGetsTheLimitWithTheLastFailureAsItsCause() {
    app.withPropertyValues("retry.strategies.greetings.max-attempts=2")
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean(Demo.Greeter.class).greet("Ada"))
                    .isInstanceOf(RetryLimitExceededException.class)
                    .hasCauseInstanceOf(IOException.class));
  }

  @Test
  void aMistypedNameStopsStartUpWithASuggestion() {
    String mistyped = PAGE.yaml().replace("greetings", "greeting");

    assertThat(refusal(Apps.app(mistyped).withBean(Demo.Greeter.class)))
        .contains("Did you mean \"greeting\"?");
  }
}
