package dev.retry.migrate.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.openrewrite.PrintOutputCapture;
import org.openrewrite.Tree;
import org.openrewrite.java.JavaIsoVisitor;
import org.openrewrite.java.JavaPrinter;
import org.openrewrite.java.tree.J;

/** A parsed Java file. It knows where each node of its tree stands in its text. */
public final class JavaFile extends CodeFile {

  private record Span(int start, int end) {}

  private final J.CompilationUnit tree;
  private final List<DeclaredType> types = new ArrayList<>();
  private final Map<UUID, Span> spans = new HashMap<>();
  private final Set<String> newImports = new TreeSet<>();

  public JavaFile(String path, J.CompilationUnit tree) {
    super(path, print(tree, new JavaPrinter<>()));
    this.tree = tree;
    new JavaIsoVisitor<List<DeclaredType>>() {
      @Override
      public J.ClassDeclaration visitClassDeclaration(
          J.ClassDeclaration declaration, List<DeclaredType> found) {
        found.add(new DeclaredType(JavaFile.this, declaration));
        return super.visitClassDeclaration(declaration, found);
      }
    }.visit(tree, types);
  }

  private static String print(J.CompilationUnit tree, JavaPrinter<Integer> printer) {
    var output = new PrintOutputCapture<>(0, PrintOutputCapture.MarkerPrinter.SANITIZED);
    printer.visit(tree, output);
    return (tree.isCharsetBomMarked() ? "\uFEFF" : "") + output.getOut();
  }

  public J.CompilationUnit tree() {
    return tree;
  }

  /** Returns every named type of the file, nested ones too. */
  public List<DeclaredType> types() {
    return types;
  }

  public String packageName() {
    J.Package declaration = tree.getPackageDeclaration();
    return declaration == null ? "" : declaration.getPackageName();
  }

  /** Returns the offset of the node's first token, which follows the comments above it. */
  public int start(J node) {
    int start = span(node).start();
    while (Character.isWhitespace(code().charAt(start))) {
      start++;
    }
    return start;
  }

  public int end(J node) {
    return span(node).end();
  }

  public String textOf(J node) {
    return text().substring(start(node), end(node));
  }

  public void replace(J node, String replacement) {
    replace(start(node), end(node), replacement);
  }

  public void remove(J node) {
    remove(start(node), end(node));
  }

  /** Puts an annotation or a comment on a line of its own above the node. */
  public void insertAbove(J node, String lines) {
    String indent = indentAt(start(node));
    insert(start(node), (lines + "\n").replace("\n", "\n" + indent));
  }

  /** Returns one level of this file's indentation. */
  public String indentUnit() {
    return types.stream()
        .limit(1)
        .flatMap(type -> type.tree().getBody().getStatements().stream())
        .map(member -> indentAt(start(member)))
        .filter(indent -> !indent.isEmpty())
        .findFirst()
        .orElse("    ");
  }

  /** Returns the shortest safe way to write a top-level class here, and imports it if needed. */
  public String nameOf(String className) {
    int dot = className.lastIndexOf('.');
    String simpleName = className.substring(dot + 1);
    String home = className.substring(0, Math.max(dot, 0));
    List<String> imports = Imports.namesIn(code());
    if (imports.contains(className) || newImports.contains(className)) {
      return simpleName;
    }
    if (imports.stream().anyMatch(name -> name.endsWith("." + simpleName))
        || newImports.stream()
            .anyMatch(name -> name.endsWith("." + simpleName) && !name.equals(className))) {
      return className;
    }
    if (home.equals("java.lang") || home.equals(packageName()) || imports.contains(home + ".*")) {
      return simpleName;
    }
    if (mentions(simpleName)) {
      return className;
    }
    addImport(className);
    return simpleName;
  }

  /** Imports a class, in place of any other import with its simple name. */
  public void addImport(String className) {
    newImports.add(className);
  }

  /** Removes the imports of spring-retry that the code does not use, if there are any. */
  public void removeUnusedSpringRetryImports() {
    if (!Imports.update(text(), text(), Set.of()).equals(text())) {
      insert(0, "");
    }
  }

  @Override
  public String editedText() {
    return isEdited() ? Imports.update(text(), super.editedText(), newImports) : text();
  }

  private Span span(J node) {
    if (spans.isEmpty()) {
      int byteOrderMark = tree.isCharsetBomMarked() ? 1 : 0;
      print(
          tree,
          new JavaPrinter<>() {
            @Override
            public @Nullable J visit(@Nullable Tree visited, PrintOutputCapture<Integer> output) {
              int start = byteOrderMark + output.out.length();
              J result = super.visit(visited, output);
              if (visited != null) {
                spans.put(visited.getId(), new Span(start, byteOrderMark + output.out.length()));
              }
              return result;
            }
          });
    }
    return Objects.requireNonNull(spans.get(node.getId()), () -> path() + " does not have " + node);
  }
}
