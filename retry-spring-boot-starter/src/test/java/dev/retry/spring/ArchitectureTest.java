package dev.retry.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

  private static final JavaClasses STARTER =
      new ClassFileImporter()
          .importUrl(Retryable.class.getProtectionDomain().getCodeSource().getLocation());

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          org.springframework.transaction.. org.springframework.dao.. ; transaction.*
          org.springframework.orm.. jakarta.persistence..             ; transaction.Jpa
          io.r2dbc..                                                  ; transaction.DatabaseFailures
          org.springframework.web.. org.springframework.http..        ; client.(SpringWeb|WebClient)Reader
          org.springframework.web.reactive..                          ; client.WebClientReader
          feign..                                                     ; client.FeignReader
          io.grpc..                                                   ; client.GrpcReader
          com.mongodb..                                               ; client.MongoLabels
          reactor.. org.reactivestreams..                             ; reactive.*
          kotlin.. kotlinx..                                          ; reactive.(Flow.*|SuspendAdapter|ThreadElement)
          io.micrometer.core..                                        ; observe.(Method)?Meters
          io.micrometer.observation..                                 ; observe.Observations
          io.micrometer.context..                                     ; context.PropagationCarrier
          org.springframework.boot.actuate..                          ; observe.(ActuatorConfiguration|RetryEndpoint.*|WritesAllowed)
          org.springframework.security..                              ; context.SecurityCarrier
          org.slf4j..                                                 ; context.MdcCarrier
          org.mockito..                                               ; check.BeanCheck
          org.springframework.test..                                  ; autoconfigure.SliceCustomizers
          org.springframework.cloud..                                 ; nothing
          """)
  void anOptionalLibraryIsConfinedToTheClassesThatNeedIt(String library, String owners) {
    noClasses()
        .that()
        .haveNameNotMatching("dev.retry.spring." + owners + "(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(library.split(" ", -1))
        .check(STARTER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          config ; method check transaction reactive client context observe autoconfigure
          method ; check transaction reactive client context observe autoconfigure
          """)
  void arrowsPointOneWay(String lower, String higher) {
    noClasses()
        .that()
        .resideInAPackage("dev.retry.spring." + lower)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.of(higher.split(" ", -1))
                .map("dev.retry.spring."::concat)
                .toArray(String[]::new))
        .check(STARTER);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.retry.(**)").should().beFreeOfCycles().check(STARTER);
  }

  @Test
  void theApiIsTheCheckedInList() {
    assertThat(
            STARTER.getPackage("dev.retry.spring").getClasses().stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> Modifier.isPublic(method.reflect().getModifiers()))
                .filter(method -> !method.getName().matches("equals|hashCode|toString"))
                .map(method -> method.getOwner().getSimpleName() + "." + method.getName())
                .distinct())
        .containsExactlyInAnyOrder(
            "Retryable.value",
            "Retryable.strategy",
            "Retryable.key",
            "Retryable.retryOn",
            "Retryable.doNotRetryOn",
            "Retryable.until",
            "Retryable.fallback",
            "Retryable.fallbackOn",
            "Retries.get",
            "Retries.backOff",
            "Retries.currentAttempt",
            "Retries.currentCallId",
            "Retries.timeLeft",
            "RetryCustomizer.customize",
            "RetrySettings.reload",
            "RetrySettings.override",
            "RetrySettings.reset",
            "ResponseReader.read",
            "FailedResponse.of",
            "FailedResponse.status",
            "FailedResponse.retryAfter");
  }
}
