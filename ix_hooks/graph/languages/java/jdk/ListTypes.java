import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** Prints types.txt from the running JDK: {@code java ListTypes.java > types.txt}. */
public class ListTypes {
    static final String PACKAGES = """
        java.io java.lang java.lang.annotation java.lang.ref java.lang.reflect java.math java.net java.nio
        java.nio.charset java.nio.file java.nio.file.attribute java.sql java.text java.time java.util
        java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks java.util.function
        java.util.logging java.util.regex java.util.stream java.util.zip org.w3c.dom org.xml.sax
        org.xml.sax.helpers""";
    static final Map<String, Class<?>> TYPES = new TreeMap<>();
    static Map<String, Long> uses;

    public static void main(String[] arguments) throws Exception {
        Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        Set<String> packages = Set.of(PACKAGES.split("\\s+"));
        for (Path file : Files.walk(modules).filter(path -> path.toString().endsWith(".class")).toList()) {
            String name = file.subpath(2, file.getNameCount()).toString().replace('/', '.');
            name = name.substring(0, name.lastIndexOf('.'));
            if (packages.contains(name.replaceAll("\\.[^.]*$", ""))) {
                Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
                if (isVisible(type)) add(type);
            }
        }
        uses = TYPES.values().stream()
            .collect(Collectors.groupingBy(ListTypes::shortName, Collectors.counting()));
        TYPES.values().forEach(type -> System.out.println(line(type)));
    }

    static boolean isVisible(Class<?> type) {
        return type == null || isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass());
    }

    static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** With every ancestor, so that the list can prove that a type lacks a member or a supertype. */
    static void add(Class<?> type) {
        if (type == null || TYPES.put(type.getCanonicalName(), type) != null) return;
        add(type.getSuperclass());
        for (Class<?> base : type.getInterfaces()) add(base);
    }

    static String line(Class<?> type) {
        List<Type> bases = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type != Object.class) bases.add(0, type.isInterface() ? Object.class : type.getGenericSuperclass());
        Set<String> members = new TreeSet<>();
        for (Field field : type.getDeclaredFields()) {
            if (isVisible(field.getModifiers())) members.add(field.getName() + "|" + text(field.getGenericType()));
        }
        for (Method method : type.getDeclaredMethods()) {
            members.add(signature(method, method.getName(), text(method.getGenericReturnType())));
        }
        // Constructors matter only for inferring type arguments.
        if (type.getTypeParameters().length > 0) {
            for (Constructor<?> made : type.getDeclaredConstructors()) members.add(signature(made, "<init>", "void"));
        }
        members.remove("");
        String flags = type.isInterface() ? "i" : Modifier.isFinal(type.getModifiers()) ? "f" : "";
        String head = String.join("|", flags + access(type.getModifiers()), variables(type), list(bases, ";"));
        return String.join("\t", type.getCanonicalName(), text(type), head, String.join(" ", members)).strip();
    }

    static String signature(Executable method, String name, String returns) {
        int modifiers = method.getModifiers();
        if (method.isSynthetic() || !isVisible(modifiers)) return "";
        String flags = (Modifier.isStatic(modifiers) ? "s" : "") + (Modifier.isAbstract(modifiers) ? "a" : "")
            + (method.isVarArgs() ? "v" : "") + access(modifiers);
        String params = list(List.of(method.getGenericParameterTypes()), ";");
        return String.join("|", name, flags, variables(method), params, returns);
    }

    static String access(int modifiers) {
        return Modifier.isPublic(modifiers) ? "" : Modifier.isProtected(modifiers) ? "p" : "h";
    }

    static String variables(GenericDeclaration owner) {
        return Stream.of(owner.getTypeParameters())
            .map(variable -> variable.getName() + ":" + list(List.of(variable.getBounds()), "&"))
            .map(text -> text.replaceAll(":Object$", ""))
            .collect(Collectors.joining(";"));
    }

    static String list(List<Type> types, String separator) {
        return types.stream().map(ListTypes::text).collect(Collectors.joining(separator));
    }

    static String text(Type type) {
        if (type instanceof GenericArrayType array) return "[" + text(array.getGenericComponentType());
        if (type instanceof TypeVariable<?> variable) return "'" + variable.getName();
        if (type instanceof ParameterizedType generic) {
            List<Type> arguments = List.of(generic.getActualTypeArguments());
            return text(generic.getRawType()) + (arguments.isEmpty() ? "" : "<" + list(arguments, ",") + ">");
        }
        if (type instanceof WildcardType wildcard) {
            if (wildcard.getLowerBounds().length > 0) return "-" + text(wildcard.getLowerBounds()[0]);
            return wildcard.getUpperBounds()[0] == Object.class ? "?" : text(wildcard.getUpperBounds()[0]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isArray()) return "[" + text(plain.getComponentType());
        boolean isShort = TYPES.containsValue(plain) && uses.get(shortName(plain)) == 1;
        return isShort ? shortName(plain) : plain.getCanonicalName();
    }

    static String shortName(Class<?> type) {
        return type.getCanonicalName().substring(type.getPackageName().length() + 1);
    }
}
