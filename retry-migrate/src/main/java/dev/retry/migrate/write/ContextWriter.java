package dev.retry.migrate.write;

import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.plan.SpringRetry;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.AnnotationLookup;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openrewrite.java.tree.J;

/**
 * Replaces {@code @EnableRetry}, so that each application context which had spring-retry gets
 * Retry, its settings and the generated beans. It runs after the classes have been converted.
 */
public final class ContextWriter {

  private static final String AUTO_CONFIGURATION =
      "dev.retry.spring.autoconfigure.RetryAutoConfiguration";
  private static final String ASPECTS =
      "org.springframework.boot.autoconfigure.aop.AopAutoConfiguration";
  private static final String IMPORT = "org.springframework.context.annotation.Import";
  private static final String IMPORT_AUTO =
      "org.springframework.boot.autoconfigure.ImportAutoConfiguration";
  private static final String ENABLE_AUTO =
      "org.springframework.boot.autoconfigure.EnableAutoConfiguration";
  private static final String READS_SETTINGS =
      "org.springframework.boot.test.context.ConfigDataApplicationContextInitializer";
  private static final String TEST = "org.springframework.test.context.";
  private static final Pattern LOOKS_FOR_ENABLER =
      Pattern.compile("\\bEnableRetry(\\.|::)class\\b");
  private static final Pattern RUNNER =
      Pattern.compile("new\\s+(?:Web|ReactiveWeb)?ApplicationContextRunner\\(\\s*\\)");

  private final Project project;
  private final Plan plan;
  private final Map<SourceSet, String> beanClasses;
  private final Set<SourceSet> usersOfStarter = new HashSet<>();

  /** The classes that bring Retry into any context which has them. */
  private final List<DeclaredType> carriers = new ArrayList<>();

  public ContextWriter(Project project, Plan plan, Map<SourceSet, String> beanClasses) {
    this.project = project;
    this.plan = plan;
    this.beanClasses = beanClasses;
  }

  /** Returns the source sets in which it has written the name of a class of the starter. */
  public Set<SourceSet> write() {
    List<SourceSet> stillAnnotated =
        project
            .code()
            .filter(file -> staysAnnotated(file) || file.matches(LOOKS_FOR_ENABLER))
            .map(project::homeOf)
            .distinct()
            .toList();
    for (DeclaredType type : project.types()) {
      SourceSet home = project.homeOf(type.file());
      if (plan.conversions().stream()
          .anyMatch(
              one -> project.runTogether(home, project.homeOf(one.family().files().get(0))))) {
        writeConfiguration(
            type, home, stillAnnotated.stream().anyMatch(set -> project.runTogether(set, home)));
      }
    }
    project.javaFiles().filter(this::mayLackSettings).forEach(ContextWriter::readSettings);
    return usersOfStarter;
  }

  private static boolean staysAnnotated(CodeFile file) {
    return file.matches(SpringRetry.ANY_CLASS)
        && SpringRetry.RETRYING_ANNOTATION
            .matcher(CodeFile.withoutComments(file.editedText()))
            .find()
        && !(file.isEdited() && file.editedText().contains("import dev.retry.spring.Retryable;"));
  }

  private void writeConfiguration(DeclaredType type, SourceSet home, boolean keepsSpringRetry) {
    Optional<J.Annotation> enabler = type.annotation(SpringRetry.ENABLE_RETRY);
    boolean isAutoConfigured = AnnotationLookup.isPresent(type.type(), ENABLE_AUTO);
    boolean hasRetries =
        plan.sites().stream()
            .anyMatch(site -> project.runTogether(home, project.homeOf(site.owner().file())));
    if (hasRetries && (enabler.isPresent() || isAutoConfigured)) {
      carriers.add(type);
      List<String> imports = new ArrayList<>();
      beanClasses.forEach(
          (set, className) -> {
            if (home.sees(set)
                && (enabler.isPresent()
                    || type.annotations().stream()
                        .anyMatch(
                            one ->
                                one.getSimpleName()
                                    .matches("SpringBootApplication|EnableAutoConfiguration")))) {
              imports.add(className);
            }
          });
      // A context without auto-configuration exists only where a test names its classes.
      if (!isAutoConfigured
          && (home.isTest() || isNamedByTest(type))
          && !type.file().mentions(AUTO_CONFIGURATION)) {
        usersOfStarter.add(home);
        boolean namesClasses =
            type.annotation(IMPORT_AUTO)
                .flatMap(one -> AnnotationLookup.argument(one, "classes"))
                .isPresent();
        // @EnableRetry has also switched on the project's own aspects.
        boolean hasAspects =
            project.types().stream()
                .anyMatch(one -> one.annotation("org.aspectj.lang.annotation.Aspect").isPresent());
        addClasses(
            type,
            IMPORT_AUTO,
            namesClasses ? "classes" : "value",
            hasAspects ? List.of(ASPECTS, AUTO_CONFIGURATION) : List.of(AUTO_CONFIGURATION));
      }
      addClasses(type, IMPORT, "value", imports);
    }
    if (!keepsSpringRetry) {
      enabler.ifPresent(type.file()::remove);
    }
  }

  /** Whether a test names the class, its package, or another configuration that imports it. */
  private boolean isNamedByTest(DeclaredType type) {
    Pattern byName = Pattern.compile("\\b" + Pattern.quote(type.name()) + "(\\.|::)class");
    return project
        .code()
        .anyMatch(
            file ->
                (file.mentions(type.name()) && file.matches(byName))
                    || (project.homeOf(file).isTest() && file.mentions("ComponentScan")));
  }

  private static void addClasses(
      DeclaredType type, String annotation, String attribute, List<String> classNames) {
    JavaFile file = type.file();
    List<String> literals = classNames.stream().map(name -> file.nameOf(name) + ".class").toList();
    if (literals.isEmpty()) {
      return;
    }
    Optional<J.Annotation> existing = type.annotation(annotation);
    if (existing.isPresent()) {
      AnnotationLookup.addItems(file, existing.get(), attribute, literals);
      return;
    }
    String argument =
        (attribute.equals("value") ? "" : attribute + " = ") + AnnotationLookup.array(literals);
    String written = "@" + file.nameOf(annotation) + "(" + argument + ")";
    int start =
        file.start(
            type.annotation(SpringRetry.ENABLE_RETRY).map(J.class::cast).orElse(type.tree()));
    if (file.startsLine(start)) {
      file.insert(file.lineStart(start), file.indentAt(start) + written + "\n");
    } else {
      file.insert(start, written + " ");
    }
  }

  /** Whether a test in the file may have Retry in its context, with or without Spring Boot. */
  private boolean mayLackSettings(JavaFile file) {
    SourceSet home = project.homeOf(file);
    if (!home.isTest()
        || plan.policiesFor(project, home).isEmpty()
        || file.mentions("ConfigDataApplicationContextInitializer")) {
      return false;
    }
    Stream<String> importers =
        project.types().stream()
            .filter(
                type ->
                    type.annotation(IMPORT).isPresent()
                        && carriers.stream()
                            .anyMatch(carrier -> type.file().mentions(outermostName(carrier))))
            .map(ContextWriter::outermostName);
    return file.mentions("ComponentScan")
        || Stream.concat(carriers.stream().map(ContextWriter::outermostName), importers)
            .anyMatch(file::mentions);
  }

  /**
   * Many tests have a nested class called "Config", so only the name around it tells them apart.
   */
  private static String outermostName(DeclaredType type) {
    return TypeRelations.erasure(type.type()).replaceAll(".*\\.|\\$.*", "");
  }

  /** Only Spring Boot's test annotations read application.yml by themselves. */
  private static void readSettings(JavaFile file) {
    RUNNER
        .matcher(file.code())
        .results()
        .forEach(
            runner ->
                file.insert(
                    runner.end(), ".withInitializer(new " + file.nameOf(READS_SETTINGS) + "())"));
    if (file.types().stream()
        .anyMatch(type -> AnnotationLookup.isPresent(type.type(), TEST + "BootstrapWith"))) {
      return;
    }
    for (DeclaredType type : file.types()) {
      Optional<String> declared =
          Stream.of(
                  "ContextConfiguration",
                  "junit.jupiter.SpringJUnitConfig",
                  "junit.jupiter.web.SpringJUnitWebConfig")
              .map(TEST::concat)
              .filter(name -> type.annotation(name).isPresent())
              .findFirst();
      boolean usesSpring =
          type.annotations().stream()
              .anyMatch(
                  one ->
                      file.textOf(one)
                          .matches(
                              "(?s).*\\bSpring(Extension|Runner|JUnit4ClassRunner)\\.class.*"));
      if (declared.isPresent() || usesSpring) {
        addClasses(
            type,
            declared.orElse(TEST + "ContextConfiguration"),
            "initializers",
            List.of(READS_SETTINGS));
      }
    }
  }
}
