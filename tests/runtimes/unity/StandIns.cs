// As much of Unity as the package uses, with the names and signatures of its Scripting API. Scene, at the end, is ours.
namespace UnityEngine
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
        public static Vector3 operator /(Vector3 a, float d) => new Vector3(a.x / d, a.y / d, a.z / d);
    }

    public struct LayerMask { public int value { get; set; } }
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }
    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube, Plane, Quad }

    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    public class Object
    {
        string own;
        Object Named => (this as Component)?.gameObject ?? this;
        public string name { get { return Named.own; } set { Named.own = value; } }
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) { this.text = text; }
        public string text { get; }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.Components.OfType<T>().FirstOrDefault();
    }

    public class Behaviour : Component { public bool isActiveAndEnabled => gameObject.activeSelf; }
    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        readonly List<Transform> children = new List<Transform>();
        public Vector3 position { get; set; }
        public Vector3 eulerAngles { get; set; }
        public int childCount => children.Count;
        public Transform GetChild(int index) => children[index];
        public void SetParent(Transform p) => p.children.Add(this);
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;

        public GameObject(string name)
        {
            this.name = name;
            transform = new Transform { gameObject = this };
        }

        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject(type.ToString());

        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            component.gameObject = this;
            Components.Add(component);
            Scene.Components.Add(component);
            Scene.Send(component, "Awake");
            Scene.Send(component, "OnEnable");
            return component;
        }

        public void SetActive(bool value)
        {
            if (value == activeSelf) return;
            activeSelf = value;
            foreach (Component component in Components) Scene.Send(component, value ? "OnEnable" : "OnDisable");
        }
    }

    public class Time
    {
        public static float deltaTime { get; internal set; }
        public static float timeScale { get; set; } = 1;
    }

    public class Application
    {
        public static bool runInBackground { get; set; }
        public static string productName => "Stand-in";
        public static string persistentDataPath => Environment.CurrentDirectory;
    }

    public class Debug
    {
        public static bool isDebugBuild => Scene.IsDebugBuild;
        public static void Log(object message) => Console.WriteLine(message);
        public static void Log(object message, Object context) => Log(message);
        public static void LogError(object message, Object context) => Log($"Error: {message}");
    }

    public class Physics
    {
        /// <summary>The only collider is a wall along x = 0, on layer 0.</summary>
        public static bool Linecast(Vector3 start, Vector3 end, int layerMask, QueryTriggerInteraction queryTriggerInteraction) =>
            (layerMask & 1) != 0 && start.x * end.x < 0;
    }

    namespace AI
    {
        public enum NavMeshPathStatus { PathComplete, PathPartial, PathInvalid }

        /// <summary>Its mesh is an open plain.</summary>
        public sealed class NavMeshAgent : Behaviour
        {
            Vector3? goal;
            Vector3 Way => (goal ?? transform.position) - transform.position;
            public float speed { get; set; }
            public float stoppingDistance { get; set; }
            public bool pathPending => false;
            public NavMeshPathStatus pathStatus => NavMeshPathStatus.PathComplete;
            public float remainingDistance => (float)Math.Sqrt(Way.x * Way.x + Way.z * Way.z);
            public bool SetDestination(Vector3 target) { goal = target; return true; }
            public void ResetPath() => goal = null;
            public bool Warp(Vector3 newPosition) { transform.position = newPosition; return true; }
            void Update() => transform.position += Way * Math.Min(1, speed * Time.deltaTime / Math.Max(remainingDistance, 1e-6f));
        }
    }

    /// <summary>Sends Unity's messages, in its order.</summary>
    public static class Scene
    {
        public static readonly List<Component> Components = new List<Component>();
        public static bool IsDebugBuild = true;
        static readonly HashSet<Component> started = new HashSet<Component>();

        public static void Play(double seconds, double frame = 0.02)
        {
            for (int count = 0; count < Math.Round(seconds / frame); count++)
            {
                Time.deltaTime = (float)frame * Time.timeScale;
                for (int at = 0; at < Components.Count; at++)
                    if (Components[at].gameObject.activeSelf && started.Add(Components[at])) Send(Components[at], "Start");
                foreach (Component component in Components.ToArray())
                    if (component.gameObject.activeSelf && started.Contains(component)) Send(component, "Update");
            }
        }

        public static void Unload()
        {
            foreach (Component component in Components) component.gameObject.SetActive(false);
            foreach (Component component in Components) Send(component, "OnDestroy");
            Components.Clear();
        }

        internal static void Send(Component component, string message) =>
            component.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(component, null);
    }
}
