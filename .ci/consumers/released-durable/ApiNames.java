import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Prints every type and member that a user can reach, one on each line. The first argument lists
 * the packages, separated by commas. The others are the jars, which must be on the class path too.
 */
public class ApiNames {

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    List<String> packages = List.of(args[0].split(","));
    for (String path : List.of(args).subList(1, args.length)) {
      try (var jar = new JarFile(path)) {
        for (String file : jar.stream().map(JarEntry::getName).toList()) {
          String name = file.replace(".class", "").replace('/', '.');
          if (file.endsWith(".class") && packages.contains(name.replaceAll("\\.[^.]*$", ""))) {
            print(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
          }
        }
      }
    }
  }

  private static void print(Class<?> type) {
    if (!isReachable(type)) {
      return;
    }
    System.out.println(type.getName());
    Stream.<Member[]>of(
            type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Stream::of)
        .filter(member -> !member.isSynthetic() && isVisible(member.getModifiers()))
        .map(ApiNames::describe)
        .filter(member -> !member.matches("equals\\(Object\\)|(hashCode|toString)\\(\\)"))
        .filter(member -> !(type.isEnum() && member.matches("values\\(\\)|valueOf\\(String\\)")))
        .forEach(member -> System.out.println(type.getName() + "#" + member));
  }

  private static boolean isReachable(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static String describe(Member member) {
    if (!(member instanceof Executable callable)) {
      return member.getName();
    }
    return (member instanceof Method ? member.getName() : "new")
        + Stream.of(callable.getParameterTypes())
            .map(Class::getSimpleName)
            .collect(joining(",", "(", ")"));
  }
}
