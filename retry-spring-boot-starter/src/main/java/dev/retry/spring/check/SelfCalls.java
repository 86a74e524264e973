package dev.retry.spring.check;

import dev.retry.spring.config.Logs;
import dev.retry.spring.method.Hierarchy;
import dev.retry.spring.method.Site;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/** Reads a bean's class files for calls of its retried methods that pass no proxy. */
final class SelfCalls extends ClassVisitor {

  private final Class<?> reading;
  private final Map<String, String> retried;
  private final Set<String> found;

  private SelfCalls(Class<?> reading, Map<String, String> retried, Set<String> found) {
    super(SpringAsmInfo.ASM_VERSION);
    this.reading = reading;
    this.retried = retried;
    this.found = found;
  }

  static void warn(Class<?> beanClass, List<Site> sites) {
    Map<String, String> retried = new HashMap<>();
    Set<Class<?>> types = Hierarchy.of(beanClass);
    // A supertype calls a generic method by its erased signature.
    for (Class<?> type : types) {
      for (Method method : Hierarchy.methodsOf(type)) {
        if (sites.contains(Site.of(beanClass, method))) {
          retried.put(method.getName() + Type.getMethodDescriptor(method), method.getName());
        }
      }
    }
    Set<String> found = new TreeSet<>();
    // Nobody can move a call that is in Spring Data's own default methods.
    types.stream()
        .filter(type -> !type.getName().startsWith("org.springframework.data."))
        .forEach(type -> new SelfCalls(type, retried, found).read());
    if (!found.isEmpty()) {
      Logs.RETRY.warn(
          "A call through this passes no proxy and is not retried: "
              + String.join(", ", found)
              + ". Move the retried method to another bean, or use the Retries bean.");
    }
  }

  private void read() {
    try (InputStream bytes = reading.getResourceAsStream(ClassUtils.getClassFileName(reading))) {
      if (bytes != null) {
        new ClassReader(bytes).accept(this, ClassReader.SKIP_DEBUG | ClassReader.EXPAND_FRAMES);
      }
    } catch (IOException | RuntimeException unreadable) {
      Logs.RETRY.debug("Cannot look for self-calls in " + reading.getName(), unreadable);
    }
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
            || (name.matches(".*\\$(lambda|suspendImpl).*")
                && descriptor.startsWith("(" + Type.getDescriptor(reading)));
    if (!hasThis || (access & Opcodes.ACC_BRIDGE) != 0) {
      return null;
    }
    String caller =
        Site.nameOf(reading) + "." + name.replaceFirst("^lambda\\$", "").replaceFirst("\\$.*", "");
    return new ThisTracker(
        (called, viaSuper) -> {
          String method = retried.get(called);
          // An override that calls its super is already inside the retry.
          if (method != null && !(viaSuper && caller.endsWith("." + method))) {
            found.add(caller + " calls " + method);
          }
        });
  }
}
