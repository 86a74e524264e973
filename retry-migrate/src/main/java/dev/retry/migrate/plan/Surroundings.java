package dev.retry.migrate.plan;

import dev.retry.migrate.project.OwnSettings;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.SettingsFile;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the reasons against a conversion that lie outside the converted classes. */
final class Surroundings {

  private static final Pattern REFLECTION =
      Pattern.compile(
          "\\b(?:Retryable|Recover|Backoff)(?:\\.|::)class\\b|\\bAnnotationAwareRetryOperationsInterceptor\\b|retry\\.annotation\\.RetryConfiguration\\b|retry\\.interceptor\\.Retryable\\b");
  private static final Pattern OWN_CONTEXT =
      Pattern.compile("\\bnew\\s+AnnotationConfig\\w*ApplicationContext\\b");
  private static final Pattern GIVING_UP =
      Pattern.compile(
          "springframework\\.retry\\.(?:\\*(?s:.*)\\b)?(?:Exhausted)?RetryException\\b");
  private static final Pattern INTERRUPTED = Pattern.compile("\\bBackOffInterruptedException\\b");
  private static final Pattern CONTEXT =
      Pattern.compile(
          "(?<!support\\.)\\bRetrySynchronizationManager\\b|\\.RetrySynchronizationManager\\.");
  private static final Pattern CONDITION = Pattern.compile("Profile|Conditional\\w*");

  private final Project project;
  private final List<Family> families;

  /** A bean of spring-retry's Sleeper does the waiting for every retry of its context. */
  private final List<DeclaredType> declarersOfSleepers;

  Surroundings(Project project, List<Family> families) {
    this.project = project;
    this.families = families;
    this.declarersOfSleepers =
        ListenerBeans.declarersOf(project, "org.springframework.retry.backoff.Sleeper");
  }

  void check(Conversion conversion) {
    Family family = conversion.family();
    family.files().forEach(file -> requireNoModuleInfo(project.homeOf(file)));
    // Annotations that never worked need neither settings nor @EnableRetry to be removed.
    if (!conversion.sites().isEmpty()) {
      family.files().forEach(file -> checkApplications(project.homeOf(file)));
    }
    SourceSet home = project.homeOf(family.files().get(0));
    for (DeclaredType declarer : declarersOfSleepers) {
      SourceSet declaredIn = project.homeOf(declarer.file());
      if (project.runTogether(declaredIn, home)
          && (!declaredIn.isTest() || concerns(declarer.file(), family))) {
        throw new NotConvertible(
            declarer.name()
                + " declares a Sleeper bean that would no longer be called. Replace it with a dev.retry.RetryClock, and run the recipe again");
      }
    }
    project
        .code()
        .filter(file -> project.runTogether(project.homeOf(file), home))
        .forEach(file -> checkFile(file, conversion));
  }

  private void checkFile(CodeFile file, Conversion conversion) {
    Family family = conversion.family();
    if (!OwnSettings.of(file, project.homeOf(file)).isComplete()
        && project.homeOf(file).sees(project.homeOf(family.files().get(0)))) {
      throw new NotConvertible(
          file.fileName()
              + " sets spring.config.location or spring.config.name, so the recipe cannot tell which file must get the settings");
    }
    if (find(file, "AnnotationConfig", OWN_CONTEXT).isPresent()
        && (mentions(file, family) || isEnabler(file) || mentionsEnabler(file))
        && concerns(file, family)) {
      throw new NotConvertible(
          file.fileName()
              + " builds its own application context, which would not read the new settings");
    }
    if (!file.matches(SpringRetry.ANY_CLASS)) {
      return;
    }
    if (!(file instanceof JavaFile)
        && mentions(file, family)
        && (isEnabler(file)
            || file.matches(SpringRetry.RETRYING_ANNOTATION)
            || file.mentions("Recover"))) {
      throw new NotConvertible(
          file.fileName()
              + " uses it together with spring-retry's annotations, and the recipe converts only Java");
    }
    Optional<String> used = find(file, "", REFLECTION).or(() -> find(file, "", INTERRUPTED));
    if (used.isPresent() && isAboutAnnotatedCalls(file, family)) {
      throw new NotConvertible(file.fileName() + " relies on spring-retry's " + used.get());
    }
    if (readsContext(file, conversion)
        && (usesTemplate(file) ? isNear(file, family) : concerns(file, family))) {
      throw new NotConvertible(
          file.fileName()
              + " reads RetrySynchronizationManager, which has no context inside a call of Retry. Use Retries.currentAttempt() there");
    }
  }

  /** Whether some code catches or asserts what spring-retry throws if no recovery method fits. */
  boolean expectExhausted(Conversion conversion) {
    Family family = conversion.family();
    SourceSet home = project.homeOf(family.files().get(0));
    return conversion.sites().stream().anyMatch(RetrySite::hasGaps)
        && project
            .code()
            .filter(file -> file.matches(SpringRetry.ANY_CLASS) && file.matches(GIVING_UP))
            .filter(file -> project.runTogether(project.homeOf(file), home))
            .anyMatch(file -> isAboutAnnotatedCalls(file, family));
  }

  private boolean isAboutAnnotatedCalls(CodeFile file, Family family) {
    return concerns(file, family) && (!usesTemplate(file) || mentions(file, family));
  }

  private static Optional<String> find(CodeFile file, String hint, Pattern pattern) {
    return file.code().contains(hint)
        ? pattern.matcher(file.code()).results().map(MatchResult::group).findFirst()
        : Optional.empty();
  }

  private static boolean usesTemplate(CodeFile file) {
    return file.mentions("RetryTemplate");
  }

  /** Whether the file does more with the context than count attempts inside a retried method. */
  private static boolean readsContext(CodeFile file, Conversion conversion) {
    long counts =
        conversion.methodsInAttempts().stream()
            .filter(method -> method.file().equals(file))
            .mapToLong(RetryCountReads::lookUpsReplacedIn)
            .sum();
    return CONTEXT.matcher(file.code()).results().count() > (usesTemplate(file) ? 0 : counts);
  }

  /** A file that is near no retried class, such as a global exception handler, concerns all. */
  private boolean concerns(CodeFile file, Family family) {
    return isNear(file, family) || families.stream().noneMatch(other -> isNear(file, other));
  }

  private boolean isNear(CodeFile file, Family family) {
    boolean isRetriedItself = families.stream().anyMatch(other -> other.files().contains(file));
    return mentions(file, family)
        || (!isRetriedItself
            && family.members().stream()
                .anyMatch(type -> type.file().mentions(file.mainClassName())));
  }

  private static boolean mentions(CodeFile file, Family family) {
    return family.members().stream().anyMatch(type -> file.mentions(type.name()));
  }

  private static boolean isEnabler(CodeFile file) {
    return file.code().contains("EnableRetry") && file.matches(SpringRetry.ENABLING_ANNOTATION);
  }

  private boolean mentionsEnabler(CodeFile file) {
    return project
        .code()
        .anyMatch(other -> isEnabler(other) && file.mentions(other.mainClassName()));
  }

  private static void requireNoModuleInfo(SourceSet home) {
    if (home.code().stream().anyMatch(file -> file.fileName().equals("module-info.java"))) {
      throw new NotConvertible("its module has a module-info.java, which the recipe does not edit");
    }
  }

  /** Requires that the code runs in applications of this build, and is retried in all of them. */
  private void checkApplications(SourceSet home) {
    List<SourceSet> runners =
        home.isTest()
            ? List.of(home)
            : project.sourceSets().stream()
                .filter(set -> set.isApplication() && set.sees(home))
                .toList();
    if (runners.isEmpty()) {
      throw new NotConvertible(
          "no Spring Boot application in this build uses it, so there is no place for its settings. Run the recipe on a build that includes the application");
    }
    for (SourceSet runner : runners) {
      List<CodeFile> enablers =
          runner.classPath().stream()
              .flatMap(set -> set.code().stream())
              .filter(Surroundings::isEnabler)
              .toList();
      if (enablers.isEmpty()) {
        throw new NotConvertible(
            "the application in "
                + runner.directory()
                + " has no @EnableRetry, so converting would switch on retries that never ran. Add @EnableRetry if you want them, and run the recipe again");
      }
      if (enablers.stream().allMatch(Surroundings::isConditional)) {
        throw new NotConvertible(
            "the @EnableRetry in "
                + enablers.get(0).fileName()
                + " depends on a profile or condition, while Retry is always on");
      }
      checkPrefixIsFree(runner);
    }
  }

  private static boolean isConditional(CodeFile enabler) {
    return enabler instanceof JavaFile java
        && java.types().stream()
            .filter(type -> type.annotation(SpringRetry.ENABLE_RETRY).isPresent())
            .flatMap(type -> type.annotations().stream())
            .anyMatch(
                annotation ->
                    CONDITION.matcher(annotation.getSimpleName()).matches()
                        && !annotation.getSimpleName().equals("ConditionalOnClass"));
  }

  /** The application may use the prefix "retry" itself, but not for keys that Retry would read. */
  private void checkPrefixIsFree(SourceSet runner) {
    if (runner.module().versionOf("retry-spring-boot-starter").isPresent()
        || runner.module().pom().isEmpty()) {
      return;
    }
    for (SettingsFile.Document document : Placeholder.documentsAround(project, runner)) {
      document
          .values()
          .forEach(
              (key, value) -> {
                String name = SettingsFile.canonical(key);
                if (name.matches("retry\\.(defaults|strategies)\\..*")
                    || (name.equals("retry.enabled") && !value.equals("true"))) {
                  throw new NotConvertible(
                      "the application has a setting "
                          + key
                          + " of its own, which Retry would read. Rename it, and run the recipe again");
                }
              });
    }
  }
}
