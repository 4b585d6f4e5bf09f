package shop;

public class Calc {
    public static int sign(int n) {
        if (n < 0) {
            return -1;
        }
        return 1;
    }

    public static int twice(int n) {
        return 2 * n;
    }
}
