namespace Mindbench.Internal
{
    using System;
    using System.Linq;

    /// <summary>From a normalized input to a response between 0 and 1.</summary>
    sealed class ResponseCurve
    {
        enum Shape { Linear, Polynomial, Logistic, Logit, Normal, Sine, Step, Points }
        static readonly string[] Shapes = { "linear", "polynomial", "logistic", "logit", "normal", "sine", "step", "points" };

        readonly Shape shape;
        readonly double slope, exponent, right, up, atInfinity, threshold, below, above;
        readonly double[] xs, ys, slopes;

        public ResponseCurve(Part part)
        {
            shape = (Shape)part["kind"].Among(Shapes);
            if (shape == Shape.Step)
            {
                threshold = part["threshold"].Number;
                below = part["below"].Number;
                above = part["above"].Number;
            }
            else if (shape == Shape.Points)
            {
                double[][] points = part["points"].Each(point => point.Each(number => number.Number));
                if (points.Length < 2 || points.Any(point => point.Length != 2) || points.Skip(1).Where((point, at) => point[0] <= points[at][0]).Any())
                    throw part["points"].Fault("is not two or more points from left to right");
                xs = points.Select(point => point[0]).ToArray();
                ys = points.Select(point => point[1]).ToArray();
                slopes = part["slopes"].Each(each => each.Number);
                if (slopes.Length != (part["smooth"].Flag ? xs.Length : 0)) throw part["slopes"].Fault("does not match the points");
            }
            else
            {
                slope = part["slope"].Number;
                right = part["x_shift"].Number;
                up = part["y_shift"].Number;
                atInfinity = part["zero_at_infinity"].Flag ? 0 : 1;
                if (shape == Shape.Polynomial || shape == Shape.Logistic || shape == Shape.Normal) exponent = part["exponent"].Number;
            }
        }

        public double Respond(double x)
        {
            if (double.IsNaN(x)) return 0;
            double y = Unshifted(x - right) + up;
            return double.IsPositiveInfinity(y) ? atInfinity : y > 1 ? 1 : y > 0 ? y : 0;
        }

        double Unshifted(double u)
        {
            switch (shape)
            {
                case Shape.Linear: return slope * u;
                case Shape.Polynomial: return slope * Math.Pow(u, exponent);
                case Shape.Logistic: return slope / (1 + Math.Exp(-10 * exponent * (u - 0.5)));
                case Shape.Logit: return slope * Math.Log(u / (1 - u)) / 5 + 0.5;
                case Shape.Normal: return slope * Math.Exp(-30 * exponent * ((u - 0.5) * (u - 0.5)));
                case Shape.Sine: return 0.5 * slope * Math.Sin(2 * Math.PI * u) + 0.5;
                case Shape.Step: return u >= threshold ? above : below;
                default: return ThroughPoints(u);
            }
        }

        double ThroughPoints(double x)
        {
            int left = 0;
            while (left + 1 < xs.Length && xs[left + 1] <= x) left++;
            if (x < xs[0] || left == xs.Length - 1) return ys[left];
            double width = xs[left + 1] - xs[left], s = x - xs[left], rise = (ys[left + 1] - ys[left]) / width;
            if (slopes.Length == 0) return rise * s + ys[left];
            double bend = (slopes[left] + slopes[left + 1] - 2 * rise) / width;
            return ys[left] + slopes[left] * s + ((rise - slopes[left]) / width - bend) * s * s + bend / width * (s * s * s);
        }
    }
}
