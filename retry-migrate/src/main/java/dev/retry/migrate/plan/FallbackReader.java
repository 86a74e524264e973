package dev.retry.migrate.plan;

import dev.retry.migrate.plan.RecoveryChoice.Branch;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.Attributes;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.JavaIsoVisitor;
import org.openrewrite.java.tree.Flag;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/**
 * Makes spring-retry's choice among {@code @Recover} methods in advance, for each class of failure.
 */
final class FallbackReader {

  private static final String ADVICE =
      ".*\\.(Transactional|Async|Cacheable|CachePut|CacheEvict|Caching|PreAuthorize|PostAuthorize|Secured)";
  private static final String NO_ADVICE =
      "java\\.lang\\..*|lombok\\..*|.*\\.(Recover|Nullable|NonNull|Nonnull|NotNull|Generated|VisibleForTesting|SuppressFBWarnings)";

  private final Project project;
  private final List<DeclaredMethod> annotated;

  /** The methods are those with {@code @Recover} in the classes that are converted together. */
  FallbackReader(Project project, List<DeclaredMethod> annotated) {
    this.project = project;
    this.annotated = annotated;
  }

  /** Returns null if the bean has no {@code @Recover} method at all. */
  @Nullable RecoveryChoice read(DeclaredMethod retried, Attributes retryable, String recoverName) {
    DeclaredType host = hostFor(retried);
    if (host == null) {
      return null;
    }
    DeclaredMethod declared =
        host.methods().stream()
            .filter(method -> method.overrides(retried))
            .findFirst()
            .orElseThrow(
                () ->
                    new NotConvertible(
                        retried.fullName()
                            + " is recovered by a method of the subclass "
                            + host.name()));
    List<RecoverMethod> candidates = candidates(host, declared);
    List<Branch> branches =
        recoverName.isEmpty()
            ? byDistance(candidates, declared)
            : byName(candidates, declared, recoverName);
    Set<RecoverMethod> advised =
        branches.stream()
            .map(Branch::recovery)
            .filter(Objects::nonNull)
            .filter(
                recovery ->
                    project.subtypesOf(host).stream()
                        .flatMap(type -> type.methods().stream())
                        .filter(method -> method.overrides(recovery.method()))
                        .anyMatch(FallbackReader::reliesOnAdvice))
            .collect(Collectors.toSet());
    return new RecoveryChoice(
        declared, branches, retryable.list(JavaType.class, "notRecoverable"), advised);
  }

  boolean isRecover(DeclaredMethod method) {
    return annotated.stream().anyMatch(method::overrides);
  }

  /** Returns the one type in which the choice can be made for every bean that has the method. */
  private @Nullable DeclaredType hostFor(DeclaredMethod retried) {
    DeclaredType owner = retried.owner();
    List<DeclaredType> beans =
        project.subtypesOf(owner).stream().filter(DeclaredType::isConcrete).toList();
    List<DeclaredMethod> reachable =
        annotated.stream()
            .filter(
                method ->
                    owner.isA(method.owner())
                        || beans.stream().anyMatch(bean -> bean.isA(method.owner())))
            .toList();
    if (reachable.isEmpty()) {
      return null;
    }
    for (DeclaredType bean : beans) {
      for (DeclaredMethod recover : reachable) {
        if (bean.isA(recover.owner())
            && bean.methods().stream().noneMatch(own -> own.overrides(recover))) {
          throw new NotConvertible(
              "%s inherits the @Recover method %s, and versions of spring-retry differ in whether they find it"
                  .formatted(bean.name(), recover.fullName()));
        }
      }
    }
    if (reachable.stream().allMatch(method -> method.owner().equals(owner))) {
      return owner;
    }
    if (beans.size() != 1) {
      throw new NotConvertible(
          "the @Recover methods for "
              + retried.fullName()
              + " are spread over several of its subtypes or supertypes");
    }
    return beans.get(0);
  }

  private List<RecoverMethod> candidates(DeclaredType host, DeclaredMethod retried) {
    List<RecoverMethod> fitting =
        host.methods().stream()
            .filter(this::isRecover)
            .sorted(
                Comparator.comparing(DeclaredMethod::name)
                    .thenComparingInt(method -> method.parameters().size())
                    .thenComparing(
                        method ->
                            String.join(
                                ",",
                                method.type().getParameterTypes().stream()
                                    .map(TypeRelations::erasure)
                                    .toList())))
            .map(RecoverMethod::new)
            .filter(recover -> recover.returnFits(retried))
            .toList();
    String wanted = TypeRelations.erasure(retried.type().getReturnType());
    List<RecoverMethod> exact =
        fitting.stream()
            .filter(
                recover ->
                    TypeRelations.erasure(recover.method().type().getReturnType()).equals(wanted))
            .toList();
    return (exact.isEmpty() ? fitting : exact)
        .stream()
            .filter(recover -> !TypeRelations.isA(recover.failureType(), TypeRelations.ERROR))
            .toList();
  }

  /**
   * Only the methods for the nearest superclass compete. If none fits, one without a failure may.
   */
  private static List<Branch> byDistance(List<RecoverMethod> candidates, DeclaredMethod retried) {
    RecoverMethod lastResort =
        longest(candidates.stream().filter(one -> one.failureType() == null), retried);
    List<Branch> branches = new ArrayList<>();
    for (RecoverMethod candidate :
        candidates.stream()
            .filter(one -> one.failureType() != null)
            .sorted(
                Comparator.comparingInt(one -> -TypeRelations.lineage(one.failureType()).size()))
            .toList()) {
      String type = TypeRelations.erasure(candidate.failureType());
      RecoverMethod best =
          longest(
              candidates.stream()
                  .filter(one -> TypeRelations.erasure(one.failureType()).equals(type)),
              retried);
      branches.add(new Branch(candidate.failureType(), best == null ? lastResort : best));
    }
    branches.add(new Branch(null, lastResort));
    return simplified(branches);
  }

  private static List<Branch> byName(
      List<RecoverMethod> candidates, DeclaredMethod retried, String name) {
    List<Branch> branches = new ArrayList<>();
    for (RecoverMethod candidate : candidates) {
      if (candidate.method().name().equals(name) && candidate.argumentsFit(retried)) {
        branches.add(new Branch(candidate.failureType(), candidate));
      }
    }
    branches.add(new Branch(null, null));
    return simplified(branches);
  }

  private static @Nullable RecoverMethod longest(
      Stream<RecoverMethod> methods, DeclaredMethod retried) {
    return methods
        .filter(recover -> recover.argumentsFit(retried))
        .min(Comparator.comparingInt(recover -> -recover.argumentTypes().size()))
        .orElse(null);
  }

  /** Drops the branches that no exception reaches, and those that only repeat the last one. */
  private static List<Branch> simplified(List<Branch> all) {
    List<Branch> reached = new ArrayList<>();
    for (Branch branch : all) {
      JavaType type = branch.failureType();
      if (type == null
          || List.of(TypeRelations.EXCEPTION, TypeRelations.THROWABLE)
              .contains(TypeRelations.erasure(type))) {
        reached.add(new Branch(null, branch.recovery()));
        break;
      }
      if (TypeRelations.isA(type, TypeRelations.EXCEPTION)
          && reached.stream()
              .noneMatch(
                  earlier ->
                      TypeRelations.isA(type, TypeRelations.erasure(earlier.failureType())))) {
        reached.add(branch);
      }
    }
    for (int i = reached.size() - 2; i >= 0; i--) {
      JavaType type = reached.get(i).failureType();
      if (reached.get(i).recovery() == null
          && reached.stream()
              .skip(i + 1L)
              .noneMatch(
                  later ->
                      later.recovery() != null
                          && TypeRelations.isA(type, TypeRelations.erasure(later.failureType())))) {
        reached.remove(i);
      }
    }
    return reached;
  }

  /** spring-retry calls a public recovery method through the proxy, and Retry calls the bean. */
  private static boolean reliesOnAdvice(DeclaredMethod method) {
    if (!method.isPublic()
        || method.tree().getBody() == null
        || method.has(J.Modifier.Type.Static)) {
      return false;
    }
    Stream<String> onMethod = names(method.annotations()).filter(name -> !name.matches(NO_ADVICE));
    Stream<String> onClass =
        names(method.owner().annotations()).filter(name -> name.matches(ADVICE));
    return Stream.concat(onMethod, onClass)
        .anyMatch(name -> !name.endsWith(".Transactional") || usesItsBean(method));
  }

  /**
   * A transaction makes no difference to a method that only logs, or builds an answer or failure.
   */
  private static boolean usesItsBean(DeclaredMethod method) {
    List<J> uses = new ArrayList<>();
    new JavaIsoVisitor<List<J>>() {
      @Override
      public J.Identifier visitIdentifier(J.Identifier name, List<J> found) {
        JavaType.Variable field = name.getFieldType();
        if (field != null
            && field.getOwner() instanceof JavaType.FullyQualified
            && !field.hasFlags(Flag.Static)
            && !TypeRelations.erasure(field.getType()).matches(".*\\.Log(ger)?")) {
          found.add(name);
        }
        return name;
      }

      @Override
      public J.MethodInvocation visitMethodInvocation(J.MethodInvocation call, List<J> found) {
        JavaType.Method called = call.getMethodType();
        boolean isOnThis =
            call.getSelect() == null
                || (call.getSelect() instanceof J.Identifier name
                    && name.getSimpleName().matches("this|super"));
        if (isOnThis && (called == null || !called.hasFlags(Flag.Static))) {
          found.add(call);
        }
        return super.visitMethodInvocation(call, found);
      }
    }.visit(method.tree().getBody(), uses);
    return !uses.isEmpty();
  }

  private static Stream<String> names(List<J.Annotation> annotations) {
    return annotations.stream().map(annotation -> TypeRelations.erasure(annotation.getType()));
  }
}
