package dev.retry.spring.check;

import dev.retry.spring.config.Logs;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.TypeHierarchy;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/**
 * Reads a bean's class files, and warns of calls of its retried methods through {@code this}, which
 * pass no proxy.
 */
final class SelfCalls {

  /**
   * One call on {@code this}.
   *
   * @param from the compiled name of the calling method
   * @param called the name and the descriptor of the called method
   */
  private record SelfCall(String from, String called, boolean viaSuper) {
    /** The method in the source code that makes the call. */
    String caller() {
      return GENERATED.matcher(from).replaceAll("");
    }
  }

  /** Matches what a compiler adds to a method's name when it moves a lambda out of that method. */
  private static final Pattern GENERATED = Pattern.compile("^lambda\\$|\\$.*");

  /** The calls in each supertype, which are kept because many beans share a supertype. */
  private final Map<Class<?>, List<SelfCall>> bySupertype = new ConcurrentHashMap<>();

  void warn(Class<?> beanClass, List<BeanMethod> retried) {
    Set<String> found = new TreeSet<>();
    Set<String> callers = new HashSet<>();
    List<SelfCall> all = new ArrayList<>();
    Set<Class<?>> types = TypeHierarchy.of(beanClass);
    for (Class<?> type : types) {
      for (SelfCall call :
          type == beanClass ? read(type) : bySupertype.computeIfAbsent(type, SelfCalls::read)) {
        all.add(call);
        String method = retriedName(call.called(), beanClass, types, retried);
        // An override that calls its super method is already inside the retry.
        if (method != null && !(call.viaSuper() && call.caller().equals(method))) {
          found.add(BeanMethod.nameOf(type) + "." + call.caller() + " calls " + method);
          callers.add(call.caller());
        }
      }
    }
    if (found.isEmpty()) {
      return;
    }
    callers.retainAll(runInAnAttempt(retried, all));
    Logs.RETRY.warn(
        "A call through this passes no proxy and is not retried: "
            + String.join(", ", found)
            + (callers.isEmpty()
                ? ""
                : ". Made from within a retried method, such a call also shares that method's Retries.currentCallId(), so two different requests can get one idempotency key")
            + ". Move the retried method to another bean, or use the Retries bean.");
  }

  /** The names of the retried methods, and of all methods that they reach through {@code this}. */
  private static Set<String> runInAnAttempt(List<BeanMethod> retried, List<SelfCall> calls) {
    Set<String> reached = new HashSet<>();
    retried.forEach(method -> reached.add(method.method().getName()));
    for (int before = 0; before < reached.size(); ) {
      before = reached.size();
      for (SelfCall call : calls) {
        if (reached.contains(call.caller())) {
          reached.add(call.called().substring(0, call.called().indexOf('(')));
        }
      }
    }
    return reached;
  }

  /**
   * Returns the name of the called method if it is retried. A supertype calls a generic method by
   * its erased signature, so all types are searched.
   */
  private static @Nullable String retriedName(
      String called, Class<?> beanClass, Set<Class<?>> types, List<BeanMethod> beanMethods) {
    for (Class<?> type : types) {
      for (Method method : TypeHierarchy.methodsOf(type)) {
        if (called.startsWith(method.getName())
            && called.equals(method.getName() + Type.getMethodDescriptor(method))
            && beanMethods.contains(BeanMethod.of(beanClass, method))) {
          return method.getName();
        }
      }
    }
    return null;
  }

  private static List<SelfCall> read(Class<?> type) {
    List<SelfCall> calls = new ArrayList<>();
    // A user cannot change a call in Spring Data's own default methods, so a warning would not
    // help.
    if (type.getName().startsWith("org.springframework.data.")) {
      return calls;
    }
    // The module asks only the class's own loader. Class.getResourceAsStream would search the jars
    // of every parent loader first.
    String file = ClassUtils.convertClassNameToResourcePath(type.getName()) + ".class";
    try (InputStream bytes = type.getModule().getResourceAsStream(file)) {
      if (bytes != null) {
        new ClassReader(bytes)
            .accept(
                new SelfCallFinder(type, calls),
                ClassReader.SKIP_DEBUG | ClassReader.EXPAND_FRAMES);
      }
    } catch (IOException | RuntimeException unreadable) {
      Logs.RETRY.debug("Cannot look for self-calls in " + type.getName(), unreadable);
    }
    return calls;
  }

  private static final class SelfCallFinder extends ClassVisitor {

    private final Class<?> reading;
    private final List<SelfCall> calls;

    SelfCallFinder(Class<?> reading, List<SelfCall> calls) {
      super(SpringAsmInfo.ASM_VERSION);
      this.reading = reading;
      this.calls = calls;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      // Kotlin moves the bodies of lambdas and of open suspending functions to static methods.
      boolean hasThis =
          (access & Opcodes.ACC_STATIC) == 0
              || ((name.contains("$lambda") || name.contains("$suspendImpl"))
                  && descriptor.startsWith("(" + Type.getDescriptor(reading)));
      return hasThis && (access & Opcodes.ACC_BRIDGE) == 0
          ? new ThisTracker((called, viaSuper) -> calls.add(new SelfCall(name, called, viaSuper)))
          : null;
    }
  }
}
