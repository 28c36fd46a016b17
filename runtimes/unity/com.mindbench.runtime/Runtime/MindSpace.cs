namespace Mindbench
{
    using UnityEngine;

    /// <summary>
    /// Unity's ground as Mindbench's map. A unit is a metre. The map's y runs down the screen, so it is minus z, and the
    /// workbench then shows the scene as from above and not mirrored.
    /// </summary>
    public static class MindSpace
    {
        public static Value ToPoint(Vector3 position) => new Value(position.x, -position.z);
        public static Vector3 ToPosition(Value point, float height) => new Vector3((float)point.X, height, (float)-point.Y);

        /// <summary>A heading of 0 is along +x, and a yaw of 0 along +z. Both turn clockwise, seen from above.</summary>
        public static double ToHeading(float yaw) => System.Math.IEEERemainder(yaw - 90, 360);
        public static float ToYaw(double heading) => (float)heading + 90;
    }
}
