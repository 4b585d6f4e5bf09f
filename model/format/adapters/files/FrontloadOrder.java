// Makes JUnit 5.8 or later run tests in frontload's order. Save this among the tests as
// frontload/FrontloadOrder.java, and add to junit-platform.properties:
//
//   junit.jupiter.testclass.order.default=frontload.FrontloadOrder
//   junit.jupiter.testmethod.order.default=frontload.FrontloadOrder
//
// Then run the tests with FRONTLOAD_ORDER set to the path of the order file.
//
// An id is a class, such as shop.CartTest, or a method, such as shop.CartTest#total. JUnit keeps a
// class together, so it runs at the place of its first id. Tests that the order does not list run first.
package frontload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

public class FrontloadOrder implements ClassOrderer, MethodOrderer {
    private final Map<String, Integer> ranks = new HashMap<>();

    public FrontloadOrder() throws IOException {
        String file = System.getenv("FRONTLOAD_ORDER");
        if (file == null || file.isEmpty()) {
            return;
        }
        int rank = 0;
        for (String line : Files.readAllLines(Paths.get(file))) {
            // Reports add parameters to a method's name, as in total(int)[1] or total{int}[1].
            String id = line.replace("\uFEFF", "").split("[({\\[]", 2)[0];
            ranks.putIfAbsent(id, rank);
            for (int i = 0; i < id.length(); i++) {
                if ("#$.".indexOf(id.charAt(i)) >= 0) {
                    ranks.putIfAbsent(id.substring(0, i), rank);
                }
            }
            rank++;
        }
    }

    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors().sort(Comparator.comparingInt(c -> rank(c.getTestClass(), "")));
    }

    @Override
    public void orderMethods(MethodOrdererContext context) {
        Class<?> type = context.getTestClass();
        context.getMethodDescriptors().sort(Comparator.comparingInt(m -> {
            String name = m.getMethod().getName();
            return Math.max(rank(type, "#" + name), rank(type, "." + name));
        }));
    }

    private int rank(Class<?> type, String method) {
        return ranks.getOrDefault(type.getName() + method, ranks.getOrDefault(type.getSimpleName() + method, -1));
    }
}
