package dev.retry.migrate.write;

import dev.retry.migrate.plan.Conversion;
import dev.retry.migrate.plan.RecoverMethod;
import dev.retry.migrate.plan.RecoveryChoice;
import dev.retry.migrate.plan.RecoveryChoice.Branch;
import dev.retry.migrate.plan.RetrySite;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/**
 * Gives retried methods their fallbacks. A recovery method that answers every exception becomes the
 * fallback itself. Any other stays as it is, and a new method chooses among them by the class of
 * the failure, because Retry's own choice among overloads also looks at the failure's causes.
 */
final class FallbackWriter {

  private final Project project;
  private final Conversion conversion;
  private final Set<RecoverMethod> reordered = new HashSet<>();
  private final Set<String> newNames = new HashSet<>();
  private final Map<DeclaredType, String> rethrowers = new HashMap<>();
  private final Map<DeclaredType, String> proxyFields = new HashMap<>();

  FallbackWriter(Project project, Conversion conversion) {
    this.project = project;
    this.conversion = conversion;
  }

  /** Returns the name of the fallback. */
  String write(RetrySite site) {
    RecoveryChoice fallback = Objects.requireNonNull(site.fallback());
    Optional<RecoverMethod> direct = onlyRecovery(fallback).filter(this::canBecomeFallback);
    if (direct.isEmpty()) {
      return writeDispatcher(fallback);
    }
    if (reordered.add(direct.get())) {
      moveFailureToEnd(direct.get());
    }
    return direct.get().method().name();
  }

  /**
   * Returns the method that answers every failure, if Retry accepts its signature once reordered.
   */
  private static Optional<RecoverMethod> onlyRecovery(RecoveryChoice fallback) {
    JavaType.Method retried = fallback.retried().type();
    return Optional.ofNullable(fallback.branches().get(0).recovery())
        .filter(only -> !fallback.needsProxy())
        .filter(only -> fallback.branches().size() == 1 && fallback.notRecoverable().isEmpty())
        .filter(
            only ->
                only.argumentTypes().toString().equals(retried.getParameterTypes().toString())
                    || (only.argumentTypes().isEmpty() && only.failureType() != null))
        .filter(
            only ->
                only.method()
                    .type()
                    .getReturnType()
                    .toString()
                    .equals(retried.getReturnType().toString()))
        .filter(
            only ->
                retried.getParameterTypes().stream()
                    .noneMatch(type -> TypeRelations.isA(type, TypeRelations.THROWABLE)))
        .filter(only -> !throwsMore(only, fallback.retried()));
  }

  /** Its parameters may change only if nothing else calls, overrides or overloads it. */
  private boolean canBecomeFallback(RecoverMethod recovery) {
    DeclaredMethod method = recovery.method();
    boolean fitsAllItsUses =
        conversion.sites().stream()
            .map(RetrySite::fallback)
            .filter(Objects::nonNull)
            .filter(
                other ->
                    other.branches().stream()
                        .anyMatch(branch -> recovery.equals(branch.recovery())))
            .allMatch(other -> onlyRecovery(other).isPresent());
    long declarations =
        conversion.family().members().stream()
            .flatMap(type -> type.methods().stream())
            .filter(other -> other.name().equals(method.name()))
            .count();
    String use =
        "(?s).*(\\.\\s*%1$s\\s*\\(|::%1$s\\b|[(,]\\s*\"%1$s\").*"
            .formatted(method.name().replace("$", "\\$"));
    return fitsAllItsUses
        && declarations == 1
        && method.tree().getBody() != null
        && !method.type().isOverride()
        && method.parameters().stream().allMatch(parameter -> parameter.getVarargs() == null)
        && method.file().code().split("\\b" + method.name() + "\\s*\\(", -1).length == 2
        && project
            .code()
            .noneMatch(file -> file.mentions(method.name()) && file.code().matches(use));
  }

  private static void moveFailureToEnd(RecoverMethod recovery) {
    List<J.VariableDeclarations> parameters = recovery.method().parameters();
    JavaFile file = recovery.method().file();
    if (recovery.failureType() != null && parameters.size() > 1) {
      for (int i = 0; i < parameters.size(); i++) {
        file.replace(parameters.get(i), file.textOf(parameters.get((i + 1) % parameters.size())));
      }
    }
  }

  private static boolean throwsMore(RecoverMethod recovery, DeclaredMethod retried) {
    return recovery.method().type().getThrownExceptions().stream()
        .filter(TypeRelations::isChecked)
        .anyMatch(
            thrown ->
                retried.type().getThrownExceptions().stream()
                    .noneMatch(
                        declared -> TypeRelations.isA(thrown, TypeRelations.erasure(declared))));
  }

  private String writeDispatcher(RecoveryChoice fallback) {
    DeclaredMethod retried = fallback.retried();
    JavaFile file = retried.file();
    String name = freeName(retried.name() + "Fallback");
    String failure = freeVariable(retried, "failure");
    List<String> lines = new ArrayList<>();
    lines.add(signature(retried, name, failure) + " {");
    if (!fallback.notRecoverable().isEmpty()) {
      String cause = freeVariable(retried, "cause");
      lines.add(
          "\tfor (Throwable %1$s = %2$s; %1$s != null; %1$s = %1$s.getCause()) {"
              .formatted(cause, failure));
      lines.add(
          "\t\tif ("
              + fallback.notRecoverable().stream()
                  .map(type -> cause + " instanceof " + nameOf(file, type))
                  .collect(Collectors.joining(" || "))
              + ") {");
      lines.addAll(List.of("\t\t\t" + rethrow(retried.owner(), failure), "\t\t}", "\t}"));
    }
    for (Branch branch : fallback.branches()) {
      JavaType type = branch.failureType();
      List<String> answer = answer(branch, fallback, failure);
      if (type == null) {
        answer.stream()
            .filter(line -> !line.equals("return;"))
            .forEach(line -> lines.add("\t" + line));
      } else {
        lines.add("\tif (" + failure + " instanceof " + nameOf(file, type) + ") {");
        answer.forEach(line -> lines.add("\t\t" + line));
        lines.add("\t}");
      }
    }
    lines.add("}");
    addAfter(retried, lines);
    return name;
  }

  private static String signature(DeclaredMethod retried, String name, String failure) {
    JavaFile file = retried.file();
    J.MethodDeclaration tree = retried.tree();
    List<String> parameters = new ArrayList<>();
    for (J.VariableDeclarations parameter : retried.parameters()) {
      J.VariableDeclarations.NamedVariable variable = parameter.getVariables().get(0);
      String brackets =
          "[]"
              .repeat(
                  variable.getDimensionsAfterName().size()
                      + (parameter.getVarargs() == null ? 0 : 1));
      parameters.add(
          file.textOf(Objects.requireNonNull(parameter.getTypeExpression()))
              + brackets
              + " "
              + variable.getSimpleName());
    }
    parameters.add(file.nameOf(TypeRelations.EXCEPTION) + " " + failure);
    J returned = Objects.requireNonNull(tree.getReturnTypeExpression());
    return (retried.owner().isInterface() ? "default " : "private ")
        + joined(file, "<", tree.getTypeParameters(), "> ")
        + file.textOf(
            returned instanceof J.AnnotatedType annotated
                ? annotated.getTypeExpression()
                : returned)
        + " "
        + name
        + "("
        + String.join(", ", parameters)
        + ")"
        + joined(file, " throws ", tree.getThrows(), "");
  }

  private static String joined(
      JavaFile file, String before, @Nullable List<? extends J> nodes, String after) {
    return nodes == null
        ? ""
        : nodes.stream().map(file::textOf).collect(Collectors.joining(", ", before, after));
  }

  private List<String> answer(Branch branch, RecoveryChoice fallback, String failure) {
    DeclaredMethod retried = fallback.retried();
    JavaFile file = retried.file();
    RecoverMethod recovery = branch.recovery();
    if (recovery == null) {
      return List.of(
          conversion.throwsExhausted()
              ? "throw new %s(\"Cannot locate recovery method\", %s);"
                  .formatted(
                      file.nameOf("org.springframework.retry.ExhaustedRetryException"), failure)
              : rethrow(retried.owner(), failure));
    }
    List<String> arguments = new ArrayList<>();
    if (recovery.failureType() != null) {
      JavaType type = branch.failureType();
      arguments.add((type == null ? "" : "(" + nameOf(file, type) + ") ") + failure);
    }
    List<String> given = retried.parameterNames();
    for (int i = 0; i < recovery.argumentTypes().size(); i++) {
      arguments.add(
          i < given.size()
              ? given.get(i)
              : "(" + file.textOf(parameterType(recovery, i)) + ") null");
    }
    String receiver =
        fallback.advised().contains(recovery)
            ? "this."
                + proxyFields.computeIfAbsent(retried.owner(), this::addProxyField)
                + ".getObject()."
            : "";
    String call = receiver + recovery.method().name() + "(" + String.join(", ", arguments) + ");";
    JavaType wanted = retried.type().getReturnType();
    JavaType returned = recovery.method().type().getReturnType();
    boolean needsCast =
        !TypeRelations.erasure(wanted).equals(TypeRelations.erasure(returned))
            || (wanted instanceof JavaType.GenericTypeVariable
                && !(returned instanceof JavaType.GenericTypeVariable));
    String cast =
        needsCast
            ? "("
                + file.textOf(Objects.requireNonNull(retried.tree().getReturnTypeExpression()))
                + ") (Object) "
            : "";
    List<String> statements =
        wanted == JavaType.Primitive.Void
            ? List.of(call, "return;")
            : List.of("return " + cast + call);
    if (!throwsMore(recovery, retried)) {
      return statements;
    }
    String thrown = freeVariable(retried, "thrown");
    List<String> guarded = new ArrayList<>(List.of("try {"));
    statements.forEach(statement -> guarded.add("\t" + statement));
    guarded.addAll(
        List.of(
            "} catch (Throwable " + thrown + ") {", "\t" + rethrow(retried.owner(), thrown), "}"));
    return guarded;
  }

  private static J parameterType(RecoverMethod recovery, int argument) {
    int index = argument + (recovery.failureType() == null ? 0 : 1);
    return Objects.requireNonNull(recovery.method().parameters().get(index).getTypeExpression());
  }

  private static String nameOf(JavaFile file, JavaType type) {
    String[] nesting = TypeRelations.erasure(type).split("\\$", 2);
    return file.nameOf(nesting[0])
        + (nesting.length == 1 ? "" : "." + nesting[1].replace('$', '.'));
  }

  /** Returns a statement that throws any exception as it is, and adds the method that it calls. */
  private String rethrow(DeclaredType host, String variable) {
    String name = rethrowers.get(host);
    if (name == null) {
      name = freeName("rethrow");
      rethrowers.put(host, name);
      List<DeclaredMethod> methods = host.methods();
      addAfter(
          methods.get(methods.size() - 1),
          List.of(
              "/** Throws the failure as it is, even if it is a checked exception. */",
              "@SuppressWarnings(\"unchecked\")",
              "private static <E extends Throwable> E " + name + "(Throwable failure) throws E {",
              "\tthrow (E) failure;",
              "}"));
    }
    return "throw " + name + "(" + variable + ");";
  }

  /** Adds a field that gives the bean its own proxy, and returns the field's name. */
  private String addProxyField(DeclaredType host) {
    JavaFile file = host.file();
    // Lombok would add any other field to the constructor, or make it final.
    boolean hidesFromLombok =
        host.annotations().stream()
            .anyMatch(
                one ->
                    one.getSimpleName()
                        .matches("AllArgsConstructor|(Super)?Builder|FieldDefaults"));
    String name = freeName(hidesFromLombok ? "$self" : "self");
    List<DeclaredMethod> methods = host.methods();
    addAfter(
        methods.get(methods.size() - 1),
        List.of(
            "/** A fallback calls through this proxy, so that advice applies to the recovery. */",
            "@" + file.nameOf("org.springframework.beans.factory.annotation.Autowired"),
            "private %s<%s> %s;"
                .formatted(
                    file.nameOf("org.springframework.beans.factory.ObjectProvider"),
                    host.name(),
                    name)));
    return name;
  }

  /** Adds a member whose lines are indented with tabs, in the file's own indentation. */
  private static void addAfter(DeclaredMethod method, List<String> lines) {
    JavaFile file = method.file();
    int end = file.end(method.tree());
    if (method.tree().getBody() == null) {
      end = file.code().indexOf(';', end) + 1;
    }
    String indent = file.indentAt(file.start(method.tree()));
    file.insert(
        end,
        lines.stream()
            .map(line -> "\n" + indent + line.replace("\t", file.indentUnit()))
            .collect(Collectors.joining("", "\n", "")));
  }

  private String freeName(String wanted) {
    String name = wanted;
    for (int number = 2; isMentioned(name) || !newNames.add(name); number++) {
      name = wanted + number;
    }
    return name;
  }

  private boolean isMentioned(String name) {
    return conversion.family().members().stream().anyMatch(type -> type.file().mentions(name));
  }

  private static String freeVariable(DeclaredMethod method, String wanted) {
    return method.parameterNames().contains(wanted)
        ? freeVariable(method, wanted + "OfCall")
        : wanted;
  }
}
