package dev.retry.durable.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AotTest {

  @Test
  void anApplicationThatWasProcessedAheadOfTimeRunsItsCalls(@TempDir Path out) throws Exception {
    String url = "jdbc:h2:mem:aot;INIT=create table if not exists effects (what varchar(100))";
    List<String> node = Child.node(url);
    List<String> process =
        new ArrayList<>(
            List.of(
                "org.springframework.boot.SpringApplicationAotProcessor",
                node.get(0),
                out + "/sources",
                out + "/resources",
                out + "/classes",
                "dev.retry",
                "trial"));
    process.addAll(node.subList(1, node.size()));
    try (var processor = new Child(Child.CLASS_PATH, process)) {
      processor.awaitExit(0);
    }
    String classPath =
        String.join(File.pathSeparator, out + "/classes", out + "/resources", Child.CLASS_PATH);
    Stream<String> options = Stream.of("-proc:none", "-d", out + "/classes", "-cp", classPath);
    String[] compile =
        Stream.concat(options, files(out, ".java").stream().map(Path::toString))
            .toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compile)).isZero();
    var hints = new StringBuilder();
    for (Path file : files(out, ".json")) {
      hints.append(Files.readString(file));
    }
    assertThat(hints)
        .contains("DurableProperties")
        .containsPattern("dev.{1,2}retry.{1,2}durable.{1,20}\\.sql");

    try (var app =
        new Child(
            classPath,
            Stream.concat(Stream.of("-Dspring.aot.enabled=true"), node.stream()).toList())) {
      app.send("ahead of time");
      app.await("> SUCCESS on retry-durable-");
    }

    // A training run uses the same build, where the database cannot be reached.
    Stream<String> training =
        Stream.of(
            "-Dspring.aot.enabled=true",
            "-Dspring.context.exit=onRefresh",
            "-Dretry.durable.enabled=false");
    try (var app =
        new Child(
            classPath,
            Stream.concat(training, Child.node("jdbc:h2:mem:absent;IFEXISTS=TRUE").stream())
                .toList())) {
      app.awaitExit(0);
    }
  }

  private static List<Path> files(Path root, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
