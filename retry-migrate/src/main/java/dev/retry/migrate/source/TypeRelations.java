package dev.retry.migrate.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.JavaType;

/** Compares types as reflection does at run time, which is without their type arguments. */
public final class TypeRelations {

  public static final String THROWABLE = "java.lang.Throwable";
  public static final String EXCEPTION = "java.lang.Exception";
  public static final String ERROR = "java.lang.Error";
  public static final String OBJECT = "java.lang.Object";

  private static final Map<String, String> BOXES =
      Map.of(
          "boolean",
          "Boolean",
          "byte",
          "Byte",
          "char",
          "Character",
          "short",
          "Short",
          "int",
          "Integer",
          "long",
          "Long",
          "float",
          "Float",
          "double",
          "Double");

  private TypeRelations() {}

  /** Returns the name of the class that stands for the type at run time. */
  public static String erasure(@Nullable JavaType type) {
    if (type instanceof JavaType.Array array) {
      return erasure(array.getElemType()) + "[]";
    }
    if (type instanceof JavaType.GenericTypeVariable variable) {
      return variable.getBounds().isEmpty() ? OBJECT : erasure(variable.getBounds().get(0));
    }
    if (type instanceof JavaType.Primitive primitive) {
      return primitive == JavaType.Primitive.String ? "java.lang.String" : primitive.getKeyword();
    }
    return type instanceof JavaType.FullyQualified named ? named.getFullyQualifiedName() : OBJECT;
  }

  public static boolean isPrimitive(JavaType type) {
    return BOXES.containsKey(erasure(type));
  }

  /** Returns the erasure, with the wrapper class in place of a primitive type. */
  public static String boxed(JavaType type) {
    return isPrimitive(type) ? "java.lang." + BOXES.get(erasure(type)) : erasure(type);
  }

  /** Whether the type is the named class or one of its subtypes. */
  public static boolean isA(@Nullable JavaType type, String className) {
    if (type == null) {
      return false;
    }
    if (erasure(type).equals(className)) {
      return true;
    }
    if (type instanceof JavaType.GenericTypeVariable variable) {
      return className.equals(OBJECT)
          || variable.getBounds().stream().anyMatch(bound -> isA(bound, className));
    }
    return className.equals(OBJECT)
        ? !isPrimitive(type) && type != JavaType.Primitive.Void
        : type instanceof JavaType.FullyQualified named
            && (isA(named.getSupertype(), className)
                || named.getInterfaces().stream().anyMatch(face -> isA(face, className)));
  }

  /** Returns the class and its superclasses, the nearest first. */
  public static List<JavaType.FullyQualified> lineage(@Nullable JavaType type) {
    List<JavaType.FullyQualified> lineage = new ArrayList<>();
    for (JavaType next = type;
        next instanceof JavaType.FullyQualified named;
        next = named.getSupertype()) {
      lineage.add(named);
    }
    return lineage;
  }

  public static boolean isChecked(JavaType thrown) {
    return !isA(thrown, "java.lang.RuntimeException") && !isA(thrown, ERROR);
  }

  /** Returns the name as source code writes it, with a dot before a nested class. */
  public static String sourceName(JavaType type) {
    return erasure(type).replace('$', '.');
  }

  public static String simpleName(String className) {
    return className.replaceFirst(".*[.$]", "");
  }
}
