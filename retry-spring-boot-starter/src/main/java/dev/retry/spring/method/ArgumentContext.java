package dev.retry.spring.method;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.ConstructorResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;

/**
 * What an {@link ArgumentExpression} sees of one call. Spring's own context for a method would fill
 * a map with all arguments on every call, whereas this one reads them in place.
 *
 * @param shared the accessors and resolvers, which all calls share
 * @param positions for each variable's name, the position of its argument
 */
record ArgumentContext(EvaluationContext shared, Map<String, Integer> positions, Root root)
    implements EvaluationContext {

  /** The {@code #root} of an expression, with the properties that it has in {@code @Cacheable}. */
  public static final class Root {
    static final List<String> PROPERTIES =
        List.of("args", "method", "methodName", "target", "targetClass");

    private final BeanMethod method;
    private final MethodInvocation invocation;

    Root(BeanMethod method, MethodInvocation invocation) {
      this.method = method;
      this.invocation = invocation;
    }

    /** Leaves out a suspending function's continuation. */
    public @Nullable Object[] getArgs() {
      @Nullable Object[] all = invocation.getArguments();
      return method.isSuspending() ? Arrays.copyOf(all, all.length - 1) : all;
    }

    public Method getMethod() {
      return method.method();
    }

    public String getMethodName() {
      return method.methodName();
    }

    public @Nullable Object getTarget() {
      return invocation.getThis();
    }

    public Class<?> getTargetClass() {
      return method.type();
    }
  }

  @Override
  public TypedValue getRootObject() {
    return new TypedValue(root);
  }

  @Override
  public @Nullable Object lookupVariable(String name) {
    Integer position = positions.get(name);
    return position == null ? null : root.invocation.getArguments()[position];
  }

  @Override
  public boolean isAssignmentEnabled() {
    return false;
  }

  @Override
  public void setVariable(String name, @Nullable Object value) {
    throw new UnsupportedOperationException("An expression cannot change the argument " + name);
  }

  @Override
  public List<PropertyAccessor> getPropertyAccessors() {
    return shared.getPropertyAccessors();
  }

  @Override
  public List<ConstructorResolver> getConstructorResolvers() {
    return shared.getConstructorResolvers();
  }

  @Override
  public List<MethodResolver> getMethodResolvers() {
    return shared.getMethodResolvers();
  }

  @Override
  public @Nullable BeanResolver getBeanResolver() {
    return shared.getBeanResolver();
  }

  @Override
  public TypeLocator getTypeLocator() {
    return shared.getTypeLocator();
  }

  @Override
  public TypeConverter getTypeConverter() {
    return shared.getTypeConverter();
  }

  @Override
  public TypeComparator getTypeComparator() {
    return shared.getTypeComparator();
  }

  @Override
  public OperatorOverloader getOperatorOverloader() {
    return shared.getOperatorOverloader();
  }
}
