package dev.retry.migrate.plan;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.AnnotationLookup;
import dev.retry.migrate.source.Attributes;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.SettingsFile.Document;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/** Plans the conversion of one family, or finds the reason against it in the family's own code. */
final class FamilyReader {

  private static final List<String> OTHER_RETRIES =
      List.of(
          "io.github.resilience4j.retry.annotation.Retry",
          "org.springframework.resilience.annotation.Retryable",
          "org.eclipse.microprofile.faulttolerance.Retry");
  private static final Pattern RETURN_OF_OPEN_FUTURE =
      Pattern.compile(
          "\\breturn\\s++(?!null\\b|(?:[\\w.]*CompletableFuture\\s*\\.)?completedFuture\\()");

  private final Project project;
  private final Family family;
  private final ListenerBeans listeners;
  private final List<Document> documents;
  private final FallbackReader fallbacks;
  private final List<RetrySite> sites = new ArrayList<>();
  private final Map<DeclaredMethod, String> unreachable = new LinkedHashMap<>();

  private FamilyReader(Project project, Family family, ListenerBeans listeners) {
    this.project = project;
    this.family = family;
    this.listeners = listeners;
    this.documents = Placeholder.documentsAround(project, project.homeOf(family.files().get(0)));
    this.fallbacks = new FallbackReader(project, family.methodsWith(SpringRetry.RECOVER));
  }

  static Conversion read(Project project, Family family, ListenerBeans listeners) {
    return new FamilyReader(project, family, listeners).conversion();
  }

  private Conversion conversion() {
    family.members().forEach(FamilyReader::requireTypes);
    family.annotated().forEach(FamilyReader::requirePlainAnnotations);
    for (DeclaredMethod method : family.methodsWith(SpringRetry.RETRYABLE)) {
      Optional<String> obstacle = obstacleToProxy(method);
      if (obstacle.isPresent()) {
        unreachable.put(method, obstacle.get());
      } else {
        addSite(method.owner(), method, method.annotation(SpringRetry.RETRYABLE).orElseThrow());
      }
    }
    for (DeclaredType type : family.annotated()) {
      type.annotation(SpringRetry.RETRYABLE)
          .ifPresent(annotation -> readClassAnnotation(type, annotation));
    }
    if (!sites.isEmpty()) {
      family.members().forEach(this::requireProxy);
    }
    return new Conversion(family, sites, unreachable, false);
  }

  private static void requireTypes(DeclaredType type) {
    if (type.type() == null
        || type.methods().stream().anyMatch(method -> method.tree().getMethodType() == null)) {
      throw typesUnknown(type);
    }
  }

  private static NotConvertible typesUnknown(DeclaredType type) {
    return new NotConvertible(
        "OpenRewrite could not resolve all the types that " + type.name() + " uses");
  }

  private static void requirePlainAnnotations(DeclaredType type) {
    if (type.isAnnotation()) {
      throw new NotConvertible(
          "it is an annotation of your own that is composed of spring-retry's");
    }
    List<J.Annotation> onDeclarations = new ArrayList<>(type.annotations());
    type.methods().forEach(method -> onDeclarations.addAll(method.annotations()));
    for (J.Annotation annotation : Family.annotationsIn(type)) {
      String name = TypeRelations.erasure(annotation.getType());
      if (name.equals(SpringRetry.CIRCUIT_BREAKER)) {
        throw new NotConvertible(
            "it uses @CircuitBreaker, and Retry's circuit breaker opens by another rule");
      }
      if (!name.equals(SpringRetry.RETRYABLE) && !name.equals(SpringRetry.RECOVER)) {
        throw new NotConvertible(
            "it uses @"
                + annotation.getSimpleName()
                + ", which is composed of spring-retry's annotations");
      }
      if (!onDeclarations.contains(annotation)) {
        throw new NotConvertible(
            "it has @" + annotation.getSimpleName() + " in an anonymous class");
      }
    }
  }

  private Optional<String> obstacleToProxy(DeclaredMethod method) {
    return Stream.of(J.Modifier.Type.Private, J.Modifier.Type.Static, J.Modifier.Type.Final)
        .filter(
            modifier ->
                method.has(modifier)
                    && (modifier != J.Modifier.Type.Final || !mayUseInterfaceProxy(method.owner())))
        .map(modifier -> modifier.name().toLowerCase(Locale.ROOT))
        .findFirst();
  }

  /**
   * On a class, Retry's annotation covers inherited methods too but only public ones, and has one
   * fallback for all. Where that makes a difference, each method gets an annotation of its own.
   */
  private void readClassAnnotation(DeclaredType type, J.Annotation annotation) {
    List<DeclaredMethod> covered =
        type.methods().stream()
            .filter(method -> obstacleToProxy(method).isEmpty() && !fallbacks.isRecover(method))
            .filter(method -> method.annotation(SpringRetry.RETRYABLE).isEmpty())
            .filter(method -> method.annotation("jakarta.annotation.PostConstruct").isEmpty())
            .toList();
    boolean staysOnClass =
        family.methodsWith(SpringRetry.RECOVER).isEmpty()
            && (type.isInterface() || type.tree().getExtends() == null)
            && covered.stream().allMatch(DeclaredMethod::isPublic);
    if (staysOnClass) {
      covered.forEach(this::requireSameTreatment);
      addSite(type, null, annotation);
    } else if (project.subtypesOf(type).size() > 1 || type.isInterface()) {
      throw new NotConvertible(
          "the annotation on "
              + type.name()
              + " also covers the methods of its subtypes, and would have to move to each of them");
    } else {
      covered.forEach(method -> addSite(type, method, annotation));
    }
  }

  private void addSite(
      DeclaredType owner, @Nullable DeclaredMethod method, J.Annotation annotation) {
    boolean isOnMethod = method != null && method.annotation(SpringRetry.RETRYABLE).isPresent();
    JavaType.FullyQualified ownerType = owner.type();
    List<JavaType.FullyQualified> resolved =
        method != null && isOnMethod
            ? method.type().getAnnotations()
            : ownerType == null ? List.of() : ownerType.getAnnotations();
    Attributes retryable =
        Attributes.find(resolved, SpringRetry.RETRYABLE).orElseThrow(() -> typesUnknown(owner));
    if (!retryable.isResolved()) {
      throw typesUnknown(owner);
    }
    RecoveryChoice fallback = null;
    if (method != null) {
      requireSameTreatment(method);
      // spring-retry reads the attribute "recover" only from an annotation on the method.
      fallback = fallbacks.read(method, retryable, isOnMethod ? retryable.text("recover") : "");
      if (fallback != null && fallback.needsProxy()) {
        requireOneClassProxy(fallback.retried().owner());
      }
    }
    OldPolicy policy =
        PolicyReader.read(
            retryable, documents, listeners.hearing(retryable, project.homeOf(owner.file())));
    sites.add(
        new RetrySite(
            owner,
            method,
            annotation,
            retryable.text("label"),
            policy,
            fallback,
            isTransactional(owner, method)));
  }

  /** A fallback finds its bean's proxy by the class, so that class must have exactly one bean. */
  private void requireOneClassProxy(DeclaredType type) {
    if (!type.isConcrete()
        || !AnnotationLookup.isPresent(type.type(), "org.springframework.stereotype.Component")
        || type.annotation("org.springframework.context.annotation.Scope").isPresent()
        || project.subtypesOf(type).size() > 1
        || mayUseInterfaceProxy(type)) {
      throw new NotConvertible(
          "advice such as @Transactional applies to a recovery method of "
              + type.name()
              + ", and a fallback can find the proxy for it only in a singleton component without subclasses");
    }
  }

  private Stream<DeclaredMethod> relativesOf(DeclaredMethod method) {
    return family.members().stream()
        .flatMap(type -> type.methods().stream())
        .filter(other -> other.overrides(method));
  }

  private boolean isTransactional(DeclaredType owner, @Nullable DeclaredMethod method) {
    Stream<DeclaredMethod> methods =
        method == null ? owner.methods().stream().flatMap(this::relativesOf) : relativesOf(method);
    return methods.anyMatch(
        one ->
            has(one, "org.springframework.transaction.annotation.Transactional")
                || has(one, "jakarta.transaction.Transactional"));
  }

  private static boolean has(DeclaredMethod method, String annotation) {
    return method.annotation(annotation).isPresent()
        || method.annotations().stream()
            .anyMatch(one -> AnnotationLookup.isPresent(one.getType(), annotation))
        || AnnotationLookup.isPresent(method.owner().type(), annotation);
  }

  /** Refuses a method that Retry would reject at start-up, or retry where spring-retry does not. */
  private void requireSameTreatment(DeclaredMethod method) {
    for (String other : OTHER_RETRIES) {
      if (relativesOf(method).anyMatch(one -> has(one, other))) {
        throw new NotConvertible(
            method.fullName()
                + " is also retried by @"
                + other
                + ", which Retry refuses at start-up");
      }
    }
    JavaType returned = method.type().getReturnType();
    if (TypeRelations.isA(returned, "org.reactivestreams.Publisher")
        || (TypeRelations.isA(returned, "java.util.concurrent.CompletionStage")
            && !returnsOnlyResultsOnOwnThread(method))) {
      throw new NotConvertible(
          "%s returns a %s, whose later failure spring-retry never retries, while Retry would"
              .formatted(
                  method.fullName(), TypeRelations.simpleName(TypeRelations.erasure(returned))));
    }
    if (mayUseInterfaceProxy(method.owner())
        && (method.has(J.Modifier.Type.Final) || !method.type().isOverride())) {
      throw new NotConvertible(
          "spring.aop.proxy-target-class is false, and a proxy may be unable to reach "
              + method.fullName());
    }
  }

  /** Whether it is {@code @Async} and fails only by throwing, so its future never fails later. */
  private boolean returnsOnlyResultsOnOwnThread(DeclaredMethod method) {
    List<DeclaredMethod> bodies =
        relativesOf(method).filter(one -> one.tree().getBody() != null).toList();
    return !bodies.isEmpty()
        && relativesOf(method)
            .anyMatch(one -> has(one, "org.springframework.scheduling.annotation.Async"))
        && bodies.stream()
            .map(
                one ->
                    one.file()
                        .code()
                        .substring(one.file().start(one.tree()), one.file().end(one.tree())))
            .noneMatch(code -> RETURN_OF_OPEN_FUTURE.matcher(code).find());
  }

  private boolean mayUseInterfaceProxy(DeclaredType type) {
    return !type.isInterface()
        && TypeRelations.lineage(type.type()).stream()
            .anyMatch(one -> !one.getInterfaces().isEmpty())
        && documents.stream()
            .anyMatch(
                document ->
                    document
                        .get("spring.aop.proxy-target-class")
                        .filter("false"::equals)
                        .isPresent());
  }

  private void requireProxy(DeclaredType type) {
    if (TypeRelations.isA(
        type.type(), "org.springframework.retry.interceptor.MethodInvocationRecoverer")) {
      throw new NotConvertible(type.name() + " is a MethodInvocationRecoverer");
    }
    List<J.MethodDeclaration> constructors =
        type.members(J.MethodDeclaration.class).filter(J.MethodDeclaration::isConstructor).toList();
    boolean isClosed =
        type.tree().getKind() != J.ClassDeclaration.Kind.Type.Class
            || type.tree().hasModifier(J.Modifier.Type.Final)
            || type.tree().hasModifier(J.Modifier.Type.Sealed)
            || (!constructors.isEmpty()
                && constructors.stream().allMatch(one -> one.hasModifier(J.Modifier.Type.Private)));
    if (type.isConcrete() && isClosed) {
      throw new NotConvertible(
          "no proxy can extend " + type.name() + ", which Retry refuses at start-up");
    }
    for (DeclaredMethod method : type.methods()) {
      if (method.has(J.Modifier.Type.Final)
          && sites.stream()
              .anyMatch(site -> site.method() != null && method.overrides(site.method()))) {
        throw new NotConvertible(method.fullName() + " is final, which Retry refuses at start-up");
      }
    }
  }
}
