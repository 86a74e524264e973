package dev.retry.migrate;

import static dev.retry.migrate.Workspace.MAIN;
import static dev.retry.migrate.Workspace.SPRING_RETRY;
import static dev.retry.migrate.Workspace.YAML;
import static dev.retry.migrate.Workspace.dependencies;
import static dev.retry.migrate.Workspace.dependency;
import static dev.retry.migrate.Workspace.pom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.migrate.write.Starter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openrewrite.Result;
import org.springframework.util.FileSystemUtils;

/** Rules that depend on the build as a whole, so that each needs a run of its own. */
@Tag("slow")
class WholeProjectTest {

  private static final String RATES = "class Rates {\n  @Retryable\n  void get() {}\n}\n";

  private Workspace workspace;

  @BeforeEach
  void createProject(@TempDir Path repository) {
    workspace = new Workspace(repository).withClass("Rates", RATES);
  }

  private void assertLeftBecause(String reason) {
    String pom = workspace.text("pom.xml");
    assertThat(workspace.migrate().source("Rates").replace("\n//   ", " "))
        .contains(reason, "@Retryable\n");
    assertThat(workspace.text("pom.xml")).isEqualTo(pom);
  }

  /** The Maven plugin stops, before it writes a file, if a result has the mark of an error. */
  private void assertFailsWith(String message) {
    List<Throwable> errors = new ArrayList<>();
    List<Result> results = workspace.run(errors);
    assertThat(errors).singleElement().asString().contains(message);
    assertThat(results)
        .singleElement()
        .satisfies(marked -> assertThat(marked.getAfter().printAll()).contains("~~(", message));
  }

  @Test
  void theRecipeAddsTheVersionThatIsBeingBuilt() throws IOException {
    assertThat(Files.readString(Path.of("pom.xml")))
        .contains("<version>" + Starter.VERSION + "</version>");
  }

  @Test
  void itFailsIfTheStarterCannotBeResolved() throws IOException {
    FileSystemUtils.deleteRecursively(
        workspace.publish("dev.retry", "retry-spring-boot-starter", Starter.VERSION).getParent());
    assertFailsWith("cannot resolve dev.retry:retry-spring-boot-starter");
  }

  @Test
  void itFailsOnSpringBoot2() {
    workspace.publish("org.springframework.boot", "spring-boot", "2.7.18");
    workspace.with(
        "pom.xml",
        pom(
            "shop",
            dependencies(
                SPRING_RETRY, dependency("org.springframework.boot", "spring-boot", "2.7.18"))));
    assertFailsWith("uses Spring Boot 2.7.18");
  }

  @Test
  void itFailsOnAGradleBuildThatLacksTheStarter() {
    workspace.with("build.gradle", "").files.remove("pom.xml");
    assertFailsWith("does not edit Gradle builds");
  }

  @Test
  void retriesThatWereNeverEnabledAreNotSwitchedOn() {
    workspace.with(
        MAIN + "Shop.java", Workspace.APPLICATION.replace("@EnableRetry", "// @EnableRetry"));
    assertLeftBecause("has no @EnableRetry");
  }

  @Test
  void anAnnotationOnAPrivateMethodIsRemovedEvenWithoutEnableRetry() {
    workspace.with(MAIN + "Shop.java", Workspace.APPLICATION.replace("@EnableRetry", ""));
    workspace.withClass("Rates", RATES.replace("void", "private void")).migrate();
    assertThat(workspace.source("Rates")).doesNotContain("@Retryable");
    assertThat(workspace.report()).contains("Rates.get is private");
  }

  @Test
  void retriesThatDependOnAProfileAreLeft() {
    workspace.with(MAIN + "Shop.java", Workspace.APPLICATION.replace("@EnableRetry", ""));
    workspace.withClass("Switch", "@Profile(\"!test\") @EnableRetry class Switch {}");
    assertLeftBecause("depends on a profile");
  }

  @Test
  void aLibraryIsLeftSinceItsUsersWouldLackTheSettings() {
    workspace.files.remove(MAIN + "Shop.java");
    assertLeftBecause("no Spring Boot application in this build uses it");
  }

  @Test
  void aSettingOfTheApplicationThatRetryWouldMisreadLeavesItsClasses() {
    workspace.with(YAML, "retry:\n  enabled: false\n");
    assertLeftBecause("retry.enabled");
  }

  @Test
  void aListenerThatSteersTheRetryLeavesTheClassesThatItHears() {
    workspace.withClass(
        "Veto",
        """
        import org.springframework.retry.*;
        @org.springframework.stereotype.Component
        class Veto implements RetryListener {
          public <T, E extends Throwable> void onError(RetryContext c, RetryCallback<T, E> b, Throwable t) {
            c.setExhaustedOnly();
          }
        }
        """);
    assertLeftBecause("Veto.java uses setExhaustedOnly");
  }

  @Test
  void aClassIsConvertedOnceItsObstacleIsGoneAndLosesItsComment() {
    workspace
        .withClass("Mail", "class Mail {\n  @Retryable(stateful = true)\n  void send() {}\n}\n")
        .migrate();
    workspace
        .with(MAIN + "Mail.java", workspace.source("Mail").replace("(stateful = true)", ""))
        .migrate();
    assertThat(workspace.source("Mail")).contains("@Retryable(\"mail\")").doesNotContain("//");
    assertThat(workspace.text(YAML))
        .containsOnlyOnce("strategies:")
        .contains("    rates:\n", "    mail:\n");
    assertThat(workspace.text("pom.xml"))
        .containsOnlyOnce("retry-spring-boot-starter")
        .doesNotContain("spring-retry");
    assertThat(workspace.source("Shop")).doesNotContain("EnableRetry");
  }

  @Test
  void anEnablerThatATestLooksForStays() {
    workspace
        .with(
            Workspace.TEST + "ShopTest.java",
            Workspace.IMPORTS
                + "class ShopTest { Object found = Shop.class.getAnnotation(EnableRetry.class); }")
        .migrate();
    assertThat(workspace.source("Rates")).contains("@Retryable(\"rates\")");
    assertThat(workspace.source("Shop")).contains("@EnableRetry");
    assertThat(workspace.text("pom.xml")).contains(">spring-retry<");
  }

  @Test
  void aTestWithSettingsFromOutsideTheBuildLeavesTheClasses() {
    workspace.with(
        Workspace.TEST + "ShopTest.java",
        "class ShopTest { String setting = \"spring.config.location=file:shop.yml\"; }");
    assertLeftBecause("sets spring.config.location");
  }

  @Test
  void aNewSettingsFileIsNotOneThatGitIgnores() {
    workspace.with(".gitignore", "target\napplication.yml\n").migrate();
    assertThat(workspace.files)
        .containsKey("src/main/resources/application.properties")
        .doesNotContainKey(YAML);
  }

  @Test
  void theDependencyStaysForALibraryThatLooksForIt() {
    workspace.publish("org.springframework.cloud", "spring-cloud-loadbalancer", "4");
    workspace.with(
        "pom.xml",
        pom(
            "shop",
            dependencies(
                SPRING_RETRY,
                dependency("org.springframework.cloud", "spring-cloud-loadbalancer", "4"))));
    assertThat(workspace.migrate().text("pom.xml")).contains(">spring-retry<");
    assertThat(workspace.report()).contains("The dependency, for spring-cloud-loadbalancer.");
  }

  @Test
  void theSettingsOfALibraryModuleGoToTheApplicationAndHideNoFile() {
    String parent =
        "  <parent><groupId>example</groupId><artifactId>all</artifactId><version>1</version></parent>\n";
    workspace.files.clear();
    workspace
        .with(
            "pom.xml",
            pom(
                "all",
                "  <packaging>pom</packaging>\n  <modules><module>lib</module><module>app</module></modules>\n"
                    + dependencies(SPRING_RETRY)))
        .with("lib/pom.xml", pom("lib", parent))
        .with("lib/" + MAIN + "Rates.java", Workspace.IMPORTS + RATES)
        .with("lib/" + YAML, "rates.url: somewhere\n")
        .with("app/pom.xml", pom("app", parent + dependencies(dependency("example", "lib", "1"))))
        .with("app/" + MAIN + "Shop.java", Workspace.APPLICATION)
        .migrate();
    assertThat(workspace.text("pom.xml")).doesNotContain("retry");
    assertThat(workspace.text("lib/pom.xml"))
        .contains("  <dependencies>\n    <dependency>\n      <groupId>dev.retry<");
    assertThat(workspace.text("app/src/main/resources/application.properties"))
        .contains("retry.strategies.rates.max-attempts=3\n");
    assertThat(workspace.files).doesNotContainKey("app/" + YAML);
  }
}
