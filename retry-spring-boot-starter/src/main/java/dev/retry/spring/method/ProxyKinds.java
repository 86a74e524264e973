package dev.retry.spring.method;

import java.io.Closeable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.framework.ProxyConfig;
import org.springframework.beans.factory.Aware;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.util.ClassUtils;

/** Predicts what kind of proxy Spring will make for a class. */
public record ProxyKinds(BeanFactory beans) {

  /** Spring ignores these interfaces when it decides whether to make an interface proxy. */
  private static final Set<Class<?>> CALLBACKS =
      Set.of(InitializingBean.class, DisposableBean.class, Closeable.class, AutoCloseable.class);

  public boolean usesInterfaces(Class<?> beanClass) {
    if (beanClass.isInterface()
        || Proxy.isProxyClass(beanClass)
        || ClassUtils.isLambdaClass(beanClass)) {
      return true;
    }
    return !beans
            .getBean(AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME, ProxyConfig.class)
            .isProxyTargetClass()
        && ClassUtils.getAllInterfacesForClassAsSet(beanClass).stream()
            .anyMatch(
                face ->
                    face.getMethods().length > 0
                        && !CALLBACKS.contains(face)
                        && !Aware.class.isAssignableFrom(face));
  }

  /**
   * Whether no proxy can be made. Asking Spring for one would end start-up with an error that names
   * no cure.
   */
  public boolean isImpossible(Class<?> beanClass) {
    return !isExtensible(ClassUtils.getUserClass(beanClass)) && !usesInterfaces(beanClass);
  }

  /** Whether a class proxy can extend this type. */
  public static boolean isExtensible(Class<?> type) {
    return !Modifier.isFinal(type.getModifiers())
        && !type.isSealed()
        && Arrays.stream(type.getDeclaredConstructors())
            .anyMatch(constructor -> !Modifier.isPrivate(constructor.getModifiers()));
  }
}
