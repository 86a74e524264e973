package dev.retry.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openrewrite.Tree.randomId;

import dev.retry.migrate.write.Starter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.openrewrite.ExecutionContext;
import org.openrewrite.InMemoryExecutionContext;
import org.openrewrite.Parser;
import org.openrewrite.Result;
import org.openrewrite.SourceFile;
import org.openrewrite.internal.InMemoryLargeSourceSet;
import org.openrewrite.java.JavaParser;
import org.openrewrite.java.marker.JavaSourceSet;
import org.openrewrite.maven.MavenExecutionContextView;
import org.openrewrite.maven.MavenParser;
import org.openrewrite.maven.tree.MavenRepository;
import org.openrewrite.text.PlainText;

/** A project in memory, read as the Maven plugin reads it, with a Maven repository on disk. */
final class Workspace {

  static final String MAIN = "src/main/java/shop/";
  static final String TEST = "src/test/java/shop/";
  static final String YAML = "src/main/resources/application.yml";
  static final String IMPORTS =
      """
      package shop;

      import java.io.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.springframework.context.annotation.*;
      import org.springframework.retry.annotation.*;

      """;
  static final String APPLICATION =
      """
      package shop;

      import org.springframework.boot.autoconfigure.SpringBootApplication;
      import org.springframework.retry.annotation.EnableRetry;

      @SpringBootApplication
      @EnableRetry
      public class Shop {}
      """;
  static final String SPRING_RETRY = dependency("org.springframework.retry", "spring-retry", "2");

  static final List<Path> CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(
              entry -> entry.matches(".*(springframework|retry-core|retry-spring-boot|jspecify).*"))
          .map(Path::of)
          .filter(Files::exists)
          .toList();

  final Map<String, String> files = new TreeMap<>();
  private final Path repository;
  private String report = "";

  /** Starts with an application that has spring-retry and {@code @EnableRetry}. */
  Workspace(Path repository) {
    this.repository = repository;
    publish("org.springframework.retry", "spring-retry", "2");
    publish("dev.retry", "retry-spring-boot-starter", Starter.VERSION);
    with("pom.xml", pom("shop", dependencies(SPRING_RETRY)));
    with(MAIN + "Shop.java", APPLICATION);
  }

  static String dependency(String group, String artifact, String version) {
    return """
            <dependency>
              <groupId>%s</groupId>
              <artifactId>%s</artifactId>
              <version>%s</version>
            </dependency>
        """
        .formatted(group, artifact, version);
  }

  static String dependencies(String... dependencies) {
    return "  <dependencies>\n" + String.join("", dependencies) + "  </dependencies>\n";
  }

  static String pom(String artifact, String content) {
    return "<project>\n  <groupId>example</groupId>\n  <artifactId>%s</artifactId>\n  <version>1</version>\n%s</project>\n"
        .formatted(artifact, content);
  }

  Path publish(String group, String artifact, String version) {
    Path pom =
        repository.resolve(
            Path.of(group.replace('.', '/'), artifact, version, artifact + "-" + version + ".pom"));
    write(pom, pom(artifact, "").replace("example", group).replace(">1<", ">" + version + "<"));
    write(pom.resolveSibling(artifact + "-" + version + ".jar"), "classes");
    return pom;
  }

  static void write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Workspace with(String path, String text) {
    files.put(path, text);
    return this;
  }

  /** Adds a file of main code that has the usual imports. */
  Workspace withClass(String name, String code) {
    return with(MAIN + name + ".java", IMPORTS + code);
  }

  String text(String path) {
    return Objects.requireNonNull(files.get(path), () -> path + " is not among " + files.keySet());
  }

  String source(String className) {
    return text(MAIN + className + ".java");
  }

  String report() {
    return report;
  }

  Workspace migrate() {
    List<Throwable> errors = new ArrayList<>();
    List<Result> results = run(errors);
    assertThat(errors).isEmpty();
    for (Result result : results) {
      SourceFile after = Objects.requireNonNull(result.getAfter());
      files.put(after.getSourcePath().toString().replace('\\', '/'), after.printAll());
    }
    return this;
  }

  List<Result> run(List<Throwable> errors) {
    ExecutionContext context = new InMemoryExecutionContext(errors::add);
    MavenExecutionContextView.view(context)
        .setAddCentralRepository(false)
        .setLocalRepository(
            MavenRepository.builder()
                .id("local")
                .uri(repository.toUri().toString())
                .knownToExist(true)
                .build());
    List<SourceFile> sources = parse(context);
    List<Result> results =
        new FromSpringRetry()
            .run(new InMemoryLargeSourceSet(sources), context)
            .getChangeset()
            .getAllResults();
    report = errors.isEmpty() ? Migration.of(sources, context).report() : "";
    return results;
  }

  private List<SourceFile> parse(ExecutionContext context) {
    List<SourceFile> sources = new ArrayList<>();
    MavenParser.builder()
        .build()
        .parseInputs(inputs("pom.xml"), null, context)
        .forEach(sources::add);
    JavaParser.fromJavaVersion()
        .classpath(CLASS_PATH)
        .build()
        .parseInputs(inputs(".java"), null, context)
        .forEach(sources::add);
    files.forEach(
        (path, text) -> {
          if (!path.endsWith("pom.xml") && !path.endsWith(".java")) {
            sources.add(PlainText.builder().sourcePath(Path.of(path)).text(text).build());
          }
        });
    return sources.stream().map(Workspace::withSourceSet).toList();
  }

  private List<Parser.Input> inputs(String ending) {
    return files.keySet().stream()
        .filter(path -> path.endsWith(ending))
        .map(path -> Parser.Input.fromString(Path.of(path), files.get(path)))
        .toList();
  }

  private static SourceFile withSourceSet(SourceFile source) {
    String path = source.getSourcePath().toString().replace('\\', '/');
    return path.contains("src/")
        ? source.withMarkers(
            source
                .getMarkers()
                .add(
                    new JavaSourceSet(
                        randomId(),
                        path.contains("src/test/") ? "test" : "main",
                        List.of(),
                        Map.of())))
        : source;
  }
}
