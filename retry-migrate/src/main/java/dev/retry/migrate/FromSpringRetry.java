package dev.retry.migrate;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.TextFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openrewrite.Cursor;
import org.openrewrite.ExecutionContext;
import org.openrewrite.ScanningRecipe;
import org.openrewrite.SourceFile;
import org.openrewrite.Tree;
import org.openrewrite.TreeVisitor;
import org.openrewrite.internal.RecipeRunException;
import org.openrewrite.text.PlainText;

/**
 * Moves a project from spring-retry to Retry, with the same attempts, waits and exceptions. A class
 * that cannot be converted faithfully stays on spring-retry, with a comment that says why.
 *
 * <p>The files that it changes become plain text, so it should be the last recipe of a run.
 */
public final class FromSpringRetry extends ScanningRecipe<FromSpringRetry.Run> {

  /** What one run of the recipe has read, and what it has made of that. */
  public static final class Run {
    private final List<SourceFile> sources = new ArrayList<>();
    private @Nullable Migration migration;
    private @Nullable RuntimeException failure;

    private Run() {}
  }

  /** Creates the recipe, which has no options. */
  public FromSpringRetry() {}

  @Override
  public String getDisplayName() {
    return "Move from spring-retry to Retry";
  }

  @Override
  public String getDescription() {
    return "Converts `@Retryable`, `@Recover`, `@EnableRetry`, their settings and the dependency, and keeps the attempts, waits and exceptions.";
  }

  @Override
  public int maxCycles() {
    return 1;
  }

  @Override
  public Run getInitialValue(ExecutionContext context) {
    return new Run();
  }

  @Override
  public TreeVisitor<?, ExecutionContext> getScanner(Run run) {
    return new TreeVisitor<>() {
      @Override
      public @Nullable Tree visit(@Nullable Tree tree, ExecutionContext context) {
        if (tree instanceof SourceFile source) {
          run.sources.add(source);
        }
        return tree;
      }
    };
  }

  @Override
  public Collection<? extends SourceFile> generate(Run run, ExecutionContext context) {
    try {
      Migration migration = Migration.of(run.sources, context);
      run.migration = migration;
      System.out.println("\n" + migration.report());
      return migration.project().createdFiles().stream()
          .map(
              file ->
                  PlainText.builder()
                      .sourcePath(Path.of(file.path()))
                      .text(file.editedText())
                      .build())
          .toList();
    } catch (RuntimeException failure) {
      // The plugin only logs what is thrown here. It fails the build for what a visitor throws.
      run.failure = failure;
      System.out.println("\nNothing was changed. " + failure.getMessage() + "\n");
      return List.of();
    }
  }

  @Override
  public TreeVisitor<?, ExecutionContext> getVisitor(Run run) {
    return new TreeVisitor<>() {
      @Override
      public @Nullable Tree visit(@Nullable Tree tree, ExecutionContext context) {
        RuntimeException failure = run.failure;
        if (failure != null) {
          run.failure = null;
          throw new RecipeRunException(
              failure, new Cursor(getCursor(), Objects.requireNonNull(tree)));
        }
        if (run.migration == null || !(tree instanceof SourceFile source)) {
          return tree;
        }
        return run.migration
            .project()
            .file(Project.pathOf(source))
            .filter(TextFile::isEdited)
            .map(file -> withText(source, file.editedText()))
            .orElse(source);
      }
    };
  }

  private static SourceFile withText(SourceFile source, String text) {
    Charset charset = source.getCharset();
    return PlainText.builder()
        .id(source.getId())
        .sourcePath(source.getSourcePath())
        .markers(source.getMarkers())
        .fileAttributes(source.getFileAttributes())
        .charsetName((charset == null ? StandardCharsets.UTF_8 : charset).name())
        .text(text)
        .build();
  }
}
